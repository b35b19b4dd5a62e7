import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('next', '@prisma/client', '@t3-oss/env-nextjs', 'zod'),
  'schema.prisma': `
    enum Stage {
      SEED
      SPROUT
    }

    model Bed {
      id     Int     @id
      plants Plant[]
    }

    model Plant {
      id    Int    @id
      tag   String @unique
      row   Int
      stage Stage
      bedId Int
      bed   Bed    @relation(fields: [bedId], references: [id])

      @@unique([bedId, row])
    }
  `,
  'env.ts': `
    import { createEnv } from '@t3-oss/env-nextjs';
    import { z } from 'zod';

    export const env = createEnv({
      server: {
        FIRST_ROW: z.coerce.number(),
      },
    });
  `,
  'plants.ts': `
    import { PrismaClient, Stage } from '@prisma/client';
    import { env } from './env';

    export const db = new PrismaClient();
    export const seeds = () => db.plant.findMany({ where: { stage: Stage.SEED }, include: { bed: true } });
    export const tagged = (tag: string) => db.plant.findUnique({ where: { tag } });
    export const first = (bedId: number) => db.plant.findUnique({ where: { bedId_row: { bedId, row: env.FIRST_ROW } } });
  `,
  'app/api/seeds/route.ts': `
    import { seeds } from '../../../plants';

    export const GET = async () => Response.json(await seeds());
  `,
  'app/actions.ts': `
    'use server';

    export async function label(formData: FormData) {
      console.log(formData.get('tag'));
    }
  `,
  'app/page.tsx': `
    import { label } from './actions';

    export const beds = async () => (await (await fetch('/api/seeds')).json()).map((plant) => plant.bed);

    export default () => (
      <form action={label}>
        <input name="tag" />
      </form>
    );
  `,
  'pages/weather.tsx': `
    export const getServerSideProps = async () => ({ props: { rain: 4 } });

    export default function Weather({ rain }) {
      return <p>{rain}</p>;
    }
  `,
};

const CASES: [name: string, edits: Edits, finding: string][] = [
  ["an enum's value", { 'schema.prisma': ['SEED', 'SOWN'] }, 'error broken-reference Stage.SEED @ plants.ts'],
  ['a unique field', { 'schema.prisma': ['String @unique', 'String'] }, 'error broken-reference Plant.tag @ plants.ts'],
  [
    'a compound key',
    { 'schema.prisma': ['@@unique([bedId, row])', ''] },
    'error broken-reference bedId_row @ plants.ts',
  ],
  ['a variable of the schema', { 'env.ts': ['FIRST_ROW', 'TOP_ROW'] }, 'error broken-reference FIRST_ROW @ plants.ts'],
  ['an included relation', { 'plants.ts': [', include: { bed: true }', ''] }, 'error removed-field bed @ app/page.tsx'],
  ["a page's prop", { 'pages/weather.tsx': ['rain: 4', 'drops: 4'] }, 'error removed-field rain @ pages/weather.tsx'],
  ["a field of an action's form", { 'app/page.tsx': ['"tag"', '"text"'] }, 'warning missing-input tag @ app/page.tsx'],
];

describe('a review of what schemas and loaders give to the code of Next.js', () => {
  const box = useSandbox();

  for (const [name, edits, finding] of CASES)
    it(`finds the loss of ${name}`, async () =>
      assert.deepEqual(await (await reviewable(box, FILES)).findings(edits), [finding]));
});
