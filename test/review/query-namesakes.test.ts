import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const TWO_TABLES = {
  'migrations/1.sql': `
    create table beds (id int, area int, note text);
    create table crops (id int, area int);
  `,
};
const DROP_BY_SQL = { 'migrations/2.sql': 'alter table beds drop column area;' };

/** In each, `Bed` loses its `area`, and `Crop` keeps one. */
const LIBRARIES = {
  knex: {
    files: TWO_TABLES,
    drop: DROP_BY_SQL,
    head: "import knex from 'knex'; const db = knex({});",
    uses: ["db('beds').where('area', 1)", "db('beds').sum({ total: 'area' })"],
    namesakes: [
      "db('beds').where('note', 'area')",
      "db('beds').update('note', 'area')",
      "db('beds').select({ area: 'id' })",
      "db('beds').count('id as area').orderBy('area')",
    ],
  },
  kysely: {
    files: TWO_TABLES,
    drop: DROP_BY_SQL,
    head: "import { Kysely } from 'kysely'; const db = new Kysely({});",
    uses: ["db.selectFrom('beds as b').innerJoin('crops', 'crops.id', 'b.id').select('b.area').execute()"],
    namesakes: [
      "db.selectFrom('beds').innerJoin('crops', 'crops.id', 'beds.id').select('crops.area').execute()",
      "db.selectFrom('beds').select((eb) => eb.fn.count('id').as('area')).orderBy('area').execute()",
    ],
  },
  '@supabase/supabase-js': {
    files: TWO_TABLES,
    drop: DROP_BY_SQL,
    head: "import { createClient } from '@supabase/supabase-js'; const db = createClient('', '');",
    uses: ["db.from('beds').select('size:area')", "db.from('crops').select('id, beds(id, area)')"],
    namesakes: ["db.from('beds').select('*').eq('note', 'area')", "db.from('beds').select('area:id')"],
  },
  mongoose: {
    files: {
      'models.ts': `
        import { model, Schema } from 'mongoose';

        export const Bed = model('Bed', new Schema({ note: String, area: Number }));
      `,
    },
    drop: { 'models.ts': [', area: Number', ''] },
    head: "import { Bed } from './models';",
    uses: ["Bed.aggregate([{ $group: { _id: null, area: { $sum: '$area' } } }])"],
    namesakes: [
      "Bed.find().where('note').equals('area')",
      'Bed.aggregate([{ $group: { _id: null, area: { $sum: 1 } } }, { $match: { area: 1 } }])',
    ],
  },
  '@prisma/client': {
    files: {
      'schema.prisma': `
        model Bed {
          id    Int    @id
          area  Int
          crops Crop[]
        }

        model Crop {
          id    Int    @id
          area  String
          bedId Int
          bed   Bed    @relation(fields: [bedId], references: [id])
        }
      `,
    },
    drop: { 'schema.prisma': ['  area  Int\n', ''] },
    head: "import { PrismaClient } from '@prisma/client'; const db = new PrismaClient();",
    uses: [
      'db.bed.findMany({ where: { area: 1 }, include: { crops: true } })',
      'db.bed.findMany({ where: wanted ? { area: 1 } : undefined })',
      'db.crop.findMany({ where: { bed: { area: 1 } } })',
    ],
    namesakes: ["db.bed.findMany({ where: { crops: { some: { area: 'a' } } } })"],
  },
  sequelize: {
    files: {
      'models.ts': `
        import { DataTypes, Sequelize } from 'sequelize';

        const db = new Sequelize({});
        export const Bed = db.define('bed', { area: DataTypes.INTEGER });
        export const Crop = db.define('crop', { area: DataTypes.STRING });
        Bed.hasMany(Crop);
        Crop.belongsTo(Bed);
      `,
    },
    drop: { 'models.ts': ['area: DataTypes.INTEGER', ''] },
    head: "import { Bed, Crop } from './models';",
    uses: ["Bed.findAll({ group: ['area'] })", 'Crop.findAll({ include: [{ model: Bed, where: { area: 1 } }] })'],
    namesakes: [
      "Bed.findAll({ attributes: [['id', 'area']] })",
      "Bed.findAll({ include: [Crop], order: [[Crop, 'area', 'ASC']] })",
      "Crop.findAll({ where: { area: 'a' }, include: [Bed] })",
    ],
  },
  typeorm: {
    files: {
      'models.ts': `
        import { Column, DataSource, Entity, ManyToOne, OneToMany, PrimaryColumn } from 'typeorm';

        @Entity()
        class Bed {
          @PrimaryColumn() id: number;
          @Column() area: number;
          @OneToMany(() => Crop, (crop) => crop.bed) crops: Crop[];
        }

        @Entity()
        class Crop {
          @PrimaryColumn() id: number;
          @Column() area: string;
          @ManyToOne(() => Bed) bed: Bed;
        }

        const source = new DataSource({});
        export const beds = source.getRepository(Bed);
        export const crops = source.getRepository(Crop);
      `,
    },
    drop: { 'models.ts': ['  @Column() area: number;\n', ''] },
    head: "import { beds, crops } from './models';",
    uses: [
      'crops.find({ where: { bed: { area: 1 } } })',
      "beds.createQueryBuilder('b').select('SUM(b.area)', 'total').getRawOne()",
      "crops.createQueryBuilder('c').leftJoin('c.bed', 'b').where('c.id = 1 AND b.area = 1').getMany()",
    ],
    namesakes: [
      "beds.createQueryBuilder('b').where('b.id > :area', { area: 1 }).getMany()",
      "beds.createQueryBuilder('b').select('COUNT(*)', 'area').getRawOne()",
      "beds.createQueryBuilder('b').leftJoin('b.crops', 'c').where('c.area = 1').getMany()",
    ],
  },
};

describe('a column that is dropped under a query builder', () => {
  const box = useSandbox();

  for (const [library, { files, drop, head, uses, namesakes }] of Object.entries(LIBRARIES))
    it(`breaks the queries of ${library} that name it, and none where its name is a value, an alias or another's`, async () => {
      const queries = [...uses, ...namesakes].map((query, at) => `export const query${at} = (wanted) => ${query};`);
      const app = await reviewable(box, {
        ...files,
        'package.json': manifest(library),
        'queries.ts': [...queries, head].join('\n'),
      });
      app.change(drop);
      const { items } = await app.engine.run('review', {});
      assert.deepEqual(
        items.map(({ severity, affected }) => [severity, affected.map(({ line }) => line)]),
        [['error', uses.map((_, at) => at + 1)]],
      );
    });
});
