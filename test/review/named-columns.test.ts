import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

/** Each library's model, what its queries need, and the queries that name `depth`. */
const LIBRARIES = {
  '@prisma/client': {
    model: [
      'schema.prisma',
      'model Seed {\n  id Int @id\n  depth Int\n}\nmodel Bed {\n  id Int @id\n  seeds Seed[]\n}\n',
    ],
    setup: "import { PrismaClient } from '@prisma/client';\nconst db = new PrismaClient();",
    queries: [
      'db.bed.create({ data: { seeds: { create: { depth: 1 } } } })',
      'db.seed.aggregate({ _max: { depth: true } })',
      'db.seed.createMany({ data: given.map((it) => ({ depth: it })) })',
      '{\n  const where = {};\n  where.depth = given;\n  return db.seed.findMany({ where });\n}',
    ],
  },
  mongoose: {
    model: [
      'seed.ts',
      "import { model, Schema } from 'mongoose';\nexport const Seed = model('Seed', new Schema({\n  kind: String,\n  depth: Number,\n}));\n",
    ],
    setup: "import { Seed } from './seed';",
    queries: [
      "Seed.find().select('kind depth')",
      'new Seed({ depth: 1 }).save()',
      "Seed.aggregate([{ $group: { _id: '$depth' } }])",
    ],
  },
  knex: {
    model: ['schema.sql', 'create table seeds (\n  depth int,\n  id int\n);\n'],
    setup: "import knex from 'knex';\nconst db = knex({});",
    queries: ["db('seeds').where((query) => query.where('depth', given))"],
  },
};

const withoutDepth = (text) => text.replace(/.*depth.*\n/, '');

describe('a column that is dropped', () => {
  const box = useSandbox();

  for (const [
    library,
    {
      model: [path, text],
      setup,
      queries,
    },
  ] of Object.entries(LIBRARIES))
    it(`is found in the nested queries of ${library}`, async () => {
      const files = queries.map((query, at) => [
        `query${at}.ts`,
        `${setup}\nexport const run = (given) => ${query};\n`,
      ]);
      const app = await reviewable(box, {
        'package.json': manifest(library),
        [path]: text,
        ...Object.fromEntries(files),
      });
      const [finding] = await app.findings({ [path]: withoutDepth(text) });
      assert.match(finding, /^error dropped-column \w+\.depth @ /);
      assert.deepEqual(
        finding.split(' @ ')[1].split(', '),
        files.map(([name]) => name),
      );
    });

  it("is found among Django's joined conditions", async () => {
    const models =
      'from django.db import models\nclass Seed(models.Model):\n    kind = models.TextField()\n    depth = models.IntegerField()\n';
    const app = await reviewable(box, {
      'requirements.txt': 'django',
      'shed/models.py': models,
      'shed/views.py': `
        from django.db.models import Q
        from shed.models import Seed

        def deep():
            return Seed.objects.filter(Q(kind="bean") | Q(depth__gt=3))
      `,
    });
    assert.deepEqual(await app.findings({ 'shed/models.py': withoutDepth(models) }), [
      'error dropped-column shed_seed.depth @ shed/views.py',
    ]);
  });

  it('is doubted for a table that code makes at run time, where its statements only changed places', async () => {
    const make = "export const make = (db) => db.exec('CREATE TABLE seeds (id int)');\n";
    const clear = "export const clear = (db) => db.exec('DROP TABLE seeds');\n";
    const app = await reviewable(box, {
      'db.js': clear + make,
      'list.js': "export const list = (db) => db.query('SELECT id FROM seeds');",
    });
    assert.deepEqual(await app.findings({ 'db.js': make + clear }), ['warning dropped-column seeds @ list.js']);
  });

  it('is a blind spot where code that queries its table spells it in a way that is not read', async () => {
    const {
      model: [path, text],
      setup,
    } = LIBRARIES.knex;
    const app = await reviewable(box, {
      'package.json': manifest('knex'),
      [path]: text,
      'deep.ts': `${setup}\nexport const deep = () => db('seeds').whereRaw('abs(depth) > 3');\nexport const depth = 3;\n`,
    });
    app.change({ [path]: withoutDepth(text) });
    const { blindSpots } = await app.engine.run('review', {});
    assert.deepEqual(
      blindSpots.map(({ path, line }) => `${path}:${line}`),
      ['deep.ts:3'],
    );
  });
});
