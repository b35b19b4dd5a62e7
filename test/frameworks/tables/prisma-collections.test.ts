import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

const FILES = {
  'package.json': manifest('@prisma/orm-postgres'),
  'contract.prisma': `
    model mixin Stamps {
      plantedAt DateTime @map("planted_at")
    }

    namespace public {
      model Bed {
        id Int @id
        +Stamps
        plants Plant[]
      }
    }

    model Plant {
      id    Int @id
      bedId Int
      bed   public.Bed @relation(fields: [bedId], references: [id])
      @@map("plants")
    }

    model Herb {
      scent String
      @@base(Plant, "herb")
    }
  `,
  'db.ts': `
    import postgres from '@prisma/orm-postgres/runtime';

    export const db = postgres({ contract });
  `,
};
const QUERIES = {
  'db.orm.public.Bed.where({ id }).first()': ['read Bed'],
  'db.orm.public.Bed.where({ id }).deleteAll()': ['write Bed'],
  "db.orm.public.Bed.include('plants').all()": ['read Bed', 'read plants'],
  'db.orm.public.Bed.create({ plants: (plants) => plants.create([{ id }]) })': ['write Bed', 'write plants'],
  'db.orm.Herb.create({ id })': ['write plants'],
  'db.execute(db.sql.public.plants.update({ id }).build())': ['write plants'],
  "db.sql.public.plants.innerJoin(db.sql.public.Bed.as('b'), on).build()": ['read Bed', 'read plants'],
  'db.transaction((tx) => tx.orm.public.Plant.upsert({ create: { id } }))': ['write plants'],
  '{ const { Plant } = db.orm.public; return Plant.where({ id }).updateFirst({ bedId: 1 }); }': ['write plants'],
};

describe('Prisma 8', () => {
  const box = useSandbox();

  it('has models in namespaces, with mixins and variants', async () => {
    const { engine } = await questionsAbout(box, FILES);
    const { items } = await engine.run('tables', {});
    assert.deepEqual(
      items.map(({ name, columns }) => `${name}: ${columns.map((it) => it.name).join(' ')}`),
      ['Bed: id planted_at', 'plants: id bedId scent'],
    );
  });

  it('reads and writes through collections and the SQL builder', async () => {
    const queries = Object.keys(QUERIES);
    const functions = queries.map((query, at) => `export const tend${at} = (id) => ${query};`);
    const ask = await questionsAbout(box, {
      ...FILES,
      'garden.ts': ["import { db } from './db';", ...functions].join('\n'),
    });
    const found = {};
    for (const [at, query] of queries.entries()) found[query] = await ask.tablesReached(`tend${at}`);
    assert.deepEqual(found, QUERIES);
  });

  it('names a column in a predicate', async () => {
    const ask = await questionsAbout(box, {
      ...FILES,
      'garden.ts': `
        import { db } from './db';

        export const old = () => db.orm.public.Bed.where((bed) => bed.plantedAt.lt(1)).all();
      `,
    });
    assert.deepEqual(await ask.callers('table:Bed.planted_at'), ['garden.ts:3']);
  });

  it('says that a contract in TypeScript is not read', async () => {
    const { engine } = await questionsAbout(box, {
      'package.json': FILES['package.json'],
      'contract.ts': `
        import { defineContract } from '@prisma/orm-postgres/contract-builder';

        export const contract = defineContract({}, () => ({ models: {} }));
      `,
    });
    const { blindSpots } = await engine.run('tables', {});
    assert.match(blindSpots[0].message, /contract-builder is not read/);
  });
});
