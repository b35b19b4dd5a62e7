import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { dedented } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const PRISMA = {
  files: {
    'package.json': manifest('@prisma/client'),
    'schema.prisma': `
      model Shelf {
        id   Int   @id
        pots Pot[]
      }

      model Pot {
        id      Int   @id
        rim     Int?
        shelfId Int
        shelf   Shelf @relation(fields: [shelfId], references: [id])
      }
    `,
    'db.ts': `
      import { Prisma, PrismaClient } from '@prisma/client';

      export const prisma = new PrismaClient();
      export const RIM_ONLY = Prisma.validator<Prisma.PotSelect>()({ rim: true });
    `,
  },
  imports: "import type { Pot, Prisma, Shelf } from '@prisma/client';\nimport { prisma, RIM_ONLY } from './db';\n",
  dropping: { 'schema.prisma': ['  rim     Int?\n', ''] },
  table: 'Pot',
};

const DRIZZLE = {
  files: {
    'package.json': manifest('drizzle-orm'),
    'db.ts': `
      import { relations } from 'drizzle-orm';
      import { drizzle } from 'drizzle-orm/node-postgres';
      import { integer, pgTable } from 'drizzle-orm/pg-core';

      export const shelves = pgTable('shelves', { id: integer() });
      export const pots = pgTable('pots', { id: integer(), rim: integer() });
      export const onShelves = relations(shelves, ({ many }) => ({ pots: many(pots) }));
      export const db = drizzle();
    `,
  },
  imports: "import { db, pots } from './db';\n",
  dropping: { 'db.ts': [', rim: integer()', ''] },
  table: 'pots',
};

const WITH_PRISMA = {
  "a parameter of the model's type": `
    export const label = (pot: Pot) => pot.rim;
  `,
  'a payload that is taken apart': `
    export const label = ({ rim }: Prisma.PotGetPayload<{}>) => rim;
  `,
  'a selection from another file': `
    export const list = () => prisma.pot.findMany({ select: RIM_ONLY });
  `,
  "a helper's filter": `
    const withRim = (rim) => ({ rim });
    export const count = () => prisma.pot.count({ where: withRim(1) });
  `,
  'rows that another table includes': `
    export async function rims() {
      const shelf = await prisma.shelf.findFirst({ include: { pots: true } });
      return shelf.pots.map((pot) => pot.rim);
    }
  `,
};

const WITH_DRIZZLE = {
  'an inferred type': `
    export class Label {
      constructor(private pot: typeof pots.$inferSelect) {}
      get text() {
        return this.pot.rim;
      }
    }
  `,
  'the rows that an insert returns': `
    export async function add() {
      const [pot] = await db.insert(pots).values({}).returning();
      return pot.rim;
    }
  `,
  'the columns of a relation': `
    export const list = () => db.query.shelves.findMany({ with: { pots: { columns: { rim: true } } } });
  `,
};

describe('a dropped column of rows that have no class', () => {
  const box = useSandbox();
  const afterDropping = async ({ files, imports, dropping }, code: string) => {
    const { findings } = await reviewable(box, { ...files, 'use.ts': imports + dedented(code) });
    return findings(dropping);
  };

  for (const [orm, uses] of [
    [PRISMA, WITH_PRISMA],
    [DRIZZLE, WITH_DRIZZLE],
  ] as const) {
    for (const [name, code] of Object.entries(uses)) {
      it(`is missed in ${name}`, async () => {
        assert.deepEqual(await afterDropping(orm, code), [`error dropped-column ${orm.table}.rim @ use.ts`]);
      });
    }
  }

  it('is not missed on a type that declares it itself, or on that of another model', async () => {
    const code = `
      export const label = (pot: Pot & { rim: number }) => pot.rim;
      export const edge = (shelf: Shelf) => shelf.rim;
    `;
    assert.deepEqual(await afterDropping(PRISMA, code), []);
  });
});
