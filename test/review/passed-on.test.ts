import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const GARDEN = {
  'package.json': manifest('express', '@prisma/client', 'zod'),
  'schema.prisma': `
    model Bed {
      id   Int     @id
      crop String?
    }
  `,
  'beds.ts': `
    import { PrismaClient } from '@prisma/client';

    export const createBed = (data) => new PrismaClient().bed.create({ data });
  `,
  'app.ts': `
    import express from 'express';
    import { createBed } from './beds';

    const ensureBedOwnership = (req, res, next) => req.services.beds.load(req.params.id).then(() => next());

    express().post('/beds/:id', ensureBedOwnership, async (req, res) => {
      await createBed({ crop: 'kale' });
      res.json({ bedId: 1, note: '' });
    });
  `,
  'schemas.ts': `
    import { z } from 'zod';

    export const sownSchema = z.object({ bedId: z.number(), note: z.string().optional() });
  `,
  'client.ts': `
    import { sownSchema } from './schemas';

    export async function sow(id) {
      const reply = await fetch(\`/beds/\${id}\`, { method: 'POST' });
      return sownSchema.parse(await reply.json());
    }
  `,
};

describe('a review of what is only passed on', () => {
  const box = useSandbox();
  let garden: Reviewable;
  beforeEach(async () => (garden = await reviewable(box, GARDEN)));

  it("takes a client's schema for a read of what it demands", async () => {
    assert.deepEqual(await garden.findings({ 'app.ts': ['bedId', 'id'] }), ['error removed-field bedId @ client.ts']);
    assert.deepEqual(await garden.findings({ 'app.ts': [", note: ''", ''] }), []);
  });

  it('warns of a dropped column in a row that is handed to its writer', async () => {
    assert.deepEqual(await garden.findings({ 'schema.prisma': ['crop', 'plant'] }), [
      'warning dropped-column Bed.crop @ app.ts',
    ]);
  });

  it('notices the loss of an ownership check that leaves the refusal to a service', async () => {
    assert.deepEqual(await garden.findings({ 'app.ts': ['ensureBedOwnership, ', ''] }), [
      'error lost-guard POST /beds/{id} @ app.ts',
    ]);
  });
});
