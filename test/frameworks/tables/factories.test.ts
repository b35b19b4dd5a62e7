import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

describe('a table that a factory or a schema object makes', () => {
  const box = useSandbox();

  it('lies where it is named, with its columns', async () => {
    const { engine, callers } = await questionsAbout(box, {
      'package.json': manifest('drizzle-orm', 'mongoose', 'sequelize', 'typeorm'),
      'tables.ts': `
        import { pgTable, text } from 'drizzle-orm/pg-core';
        import { model, Schema } from 'mongoose';
        import { DataTypes, Sequelize } from 'sequelize';
        import { DataSource, EntitySchema } from 'typeorm';

        const table = (name, columns) => pgTable(\`garden_\${name}\`, { id: text(), ...columns });
        const collection = (name, fields) => model(name, new Schema(fields));
        const define = (name, fields) => new Sequelize('').define(name, fields, { timestamps: false });

        export const beds = table('beds', { width: text() });
        export const Seed = collection('Seed', { depth: Number });
        export const Pot = define('pot', { size: DataTypes.INTEGER });
        export const Tool = new EntitySchema({
          name: 'Tool',
          tableName: 'tools',
          columns: { id: { primary: true }, label: { name: 'title' } },
          relations: { shed: { type: 'many-to-one', target: 'Shed' } },
        });

        export const buy = () => new DataSource({}).getRepository(Tool).insert({});
      `,
      'links.py': `
        from sqlalchemy import Column, MetaData, Table

        def link(left, right):
            return Table(f"{left}_{right}", MetaData(), Column(f"{left}_id"), Column(f"{right}_id"))

        bed_seed = link("bed", "seed")
      `,
    });
    const { items } = await engine.run('tables', {});
    assert.deepEqual(
      items
        .map(
          ({ name, line, columns }) =>
            `${name}:${line} ${columns
              .map((it) => it.name)
              .sort()
              .join()}`,
        )
        .sort(),
      [
        'bed_seed:6 bed_id,seed_id',
        'garden_beds:10 id,width',
        'pots:12 id,size',
        'seeds:11 _id,depth',
        'tools:13 id,shedId,title',
      ],
    );
    assert.deepEqual(await callers('table:tools'), ['tables.ts:20']);
  });
});
