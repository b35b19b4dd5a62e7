import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';
import { indexedAsWritten } from '../../tools/spellings';

describe('the columns that a library makes', () => {
  const box = useSandbox();
  const tablesOf = async (library, text) => {
    const engine = await indexedAsWritten(box, { 'package.json': manifest(library), 'models.ts': text });
    const { items } = await engine.run('tables', {});
    return items.map(
      ({ name, columns }) =>
        `${name}: ${columns
          .map((it) => it.name)
          .sort()
          .join(' ')}`,
    );
  };

  it("include those of TypeORM's trees", async () => {
    const models = `
      import { Entity, PrimaryColumn, Tree, TreeParent } from 'typeorm';

      @Entity()
      @Tree('closure-table')
      export class Genus {
        @PrimaryColumn() id: number;
        @TreeParent() parent: Genus;
      }

      @Entity()
      @Tree('materialized-path')
      export class Shelf {
        @PrimaryColumn() id: number;
      }
    `;
    assert.deepEqual(await tablesOf('typeorm', models), [
      'genus: id parentId',
      'genus_closure: id_ancestor id_descendant',
      'shelf: id mpath',
    ]);
  });

  it("include those of SQLAlchemy's annotated types and composites", async () => {
    const engine = await indexedAsWritten(box, {
      'requirements.txt': 'sqlalchemy',
      'models.py': `
        from typing import Annotated
        from sqlalchemy.orm import DeclarativeBase, Mapped, composite, declared_attr, mapped_column

        key = Annotated[int, mapped_column(primary_key=True)]

        class Base(DeclarativeBase):
            @declared_attr.directive
            def __tablename__(cls):
                return cls.__name__.lower()

        class Bed(Base):
            id: Mapped[key]
            corner: Mapped[Point] = composite(mapped_column("x"), mapped_column("y"))
      `,
    });
    const [{ name, columns }] = (await engine.run('tables', {})).items;
    assert.deepEqual(
      [name, ...columns.map((it) => it.name + (it.primary ? ' (key)' : ''))],
      ['bed', 'id (key)', 'x', 'y'],
    );
  });

  it('are found below `as_declarative`, and are a blind spot where the table has no known name', async () => {
    const engine = await indexedAsWritten(box, {
      'requirements.txt': 'sqlalchemy',
      'models.py': `
        from sqlalchemy import Column, Integer
        from sqlalchemy.orm import as_declarative, declarative_base, declared_attr

        @as_declarative()
        class Base:
            @declared_attr
            def __tablename__(cls):
                return cls.__name__.lower()

        class Bed(Base):
            id = Column(Integer, primary_key=True)

        class Frame(declarative_base(metaclass=Naming)):
            id = Column(Integer, primary_key=True)
      `,
    });
    const { items, blindSpots } = await engine.run('tables', {});
    assert.deepEqual(
      [items, blindSpots].map((list) => list.map(({ name }) => name)),
      [['bed'], ['Frame']],
    );
  });

  it("link a Django model to a library's table, and never to a mixin that is a model only for types", async () => {
    const engine = await indexedAsWritten(box, {
      'requirements.txt': 'django',
      'garden/models.py': `
        from typing import TYPE_CHECKING
        from django.contrib.auth.models import Group
        from django.db import models

        _Base = models.Model if TYPE_CHECKING else object

        class Watered(_Base): ...

        class Bed(Watered, models.Model): ...

        class Crew(Group):
            size = models.IntegerField()
      `,
    });
    const { items } = await engine.run('tables', {});
    assert.deepEqual(
      items.map(({ name, columns }) => [name, ...columns.map((it) => it.name)].join(' ')),
      ['garden_bed id', 'garden_crew group_ptr_id size'],
    );
  });

  it('are parted at every capital by Sequelize', async () => {
    const models = `
      import { DataTypes, Sequelize } from 'sequelize';

      new Sequelize().define('Seed', { lotID: DataTypes.TEXT }, { underscored: true, timestamps: false });
    `;
    assert.deepEqual(await tablesOf('sequelize', models), ['seeds: id lot_i_d']);
  });

  it('include those of the schema that Mongoose cloned', async () => {
    const models = `
      import { model, Schema } from 'mongoose';

      const bulb = new Schema({ name: String }).clone();
      bulb.add({ depth: Number });
      model('Bulb', bulb);
    `;
    assert.deepEqual(await tablesOf('mongoose', models), ['bulbs: _id depth name']);
  });
});
