import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const BEDS = 'app/routes/beds.tsx';

const GARDEN = {
  'package.json': manifest('react-router', 'remix-flat-routes', '@prisma/client', 'zod'),
  'schema.prisma': `
    model Bed {
      id   Int    @id
      crop String
    }
  `,
  'app/db.ts': `
    import { remember } from '@epic-web/remember';
    import { PrismaClient } from '@prisma/client';

    export const db = remember('db', () => new PrismaClient());

    export function requirePermission(request, permission) {
      if (!request.grants.has(permission)) throw new Response('Forbidden', { status: 403 });
    }
  `,
  'app/root.tsx': `
    import { data } from 'react-router';

    export function loader() {
      return data({ season: 'spring' }, { headers: {} });
    }
  `,
  'app/season.tsx': `
    import { Form, useRouteLoaderData } from 'react-router';
    import type { loader as rootLoader } from './root';

    export const useSeason = () => useRouteLoaderData<typeof rootLoader>('root').season;
    export const Rain = () => <Form method="POST" action="/weather/rain" />;
  `,
  'app/routes/weather.rain.ts': 'export function action() {}',
  [BEDS]: `
    import { getInputProps } from '@conform-to/react';
    import { parseWithZod } from '@conform-to/zod';
    import { Form } from 'react-router';
    import { z } from 'zod';
    import { db, requirePermission } from '../db';

    const BedForm = z.object({ crop: z.string() });

    export function loader() {
      return { freeBeds: 3 };
    }

    export async function action({ request, params }) {
      requirePermission(request, params.isOwn ? 'sow:own' : 'sow:any');
      const { value } = parseWithZod(await request.formData(), { schema: BedForm });
      await db.bed.upsert({ where: { id: 1 }, create: { crop: value.crop }, update: {} });
    }

    export default function Beds({ loaderData, fields }) {
      return (
        <Form method="POST" title={loaderData.freeBeds}>
          <input {...getInputProps(fields.crop, { type: 'text' })} />
        </Form>
      );
    }
  `,
};

describe('a review of an application of React Router', () => {
  const box = useSandbox();
  let garden: Reviewable;
  beforeEach(async () => (garden = await reviewable(box, GARDEN)));

  it("follows a loader's data into props and typed hooks", async () => {
    assert.deepEqual(await garden.findings({ [BEDS]: ['{ freeBeds: 3', '{ free: 3'] }), [
      `error removed-field freeBeds @ ${BEDS}`,
    ]);
    assert.deepEqual(await garden.findings({ 'app/root.tsx': ['season:', 'time:'] }), [
      'error removed-field season @ app/season.tsx',
    ]);
  });

  it("leaves alone a page whose own loader reshapes the server's data", async () => {
    const reshaping = 'export const clientLoader = () => ({ freeBeds: 3 });\nexport default';
    assert.deepEqual(
      await garden.findings({ [BEDS]: ['{ freeBeds: 3', '{ free: 3', 'export default', reshaping] }),
      [],
    );
  });

  it('holds a form against its schema and its route', async () => {
    assert.deepEqual(await garden.findings({ [BEDS]: ['crop: z.string()', 'crop: z.string(), depth: z.number()'] }), [
      `warning missing-input depth @ ${BEDS}`,
    ]);
    assert.deepEqual(await garden.findings({ 'app/season.tsx': ['/weather/rain', '/weather/hail'] }), [
      'error broken-request POST /weather/hail @ app/season.tsx',
    ]);
  });

  it('knows a remembered client, and what its upsert creates', async () => {
    assert.deepEqual(await garden.findings({ 'schema.prisma': ['crop String', 'crop String\n  depth Int'] }), [
      `warning missing-input Bed.depth @ ${BEDS}`,
    ]);
  });

  it('notices a permission that is no longer asked for', async () => {
    assert.deepEqual(await garden.findings({ [BEDS]: ["params.isOwn ? 'sow:own' : 'sow:any'", "'sow:own'"] }), [
      `warning lost-guard POST /beds @ ${BEDS}`,
    ]);
  });
});
