import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { dedented, questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

/** Each case is a function's body, with the tables that it writes and, after a bar, those that it reads. */
function itTouches(box, files, head, cases) {
  it('are those that the database sees', async () => {
    const isPython = 'requirements.txt' in files;
    const functions = cases.map(([body], at) =>
      isPython ? `def query${at}():\n    ${body}` : `export async function query${at}() {\n  ${body}\n}`,
    );
    const { engine } = await questionsAbout(box, {
      ...files,
      [isPython ? 'queries.py' : 'queries.ts']: [dedented(head), ...functions].join('\n'),
    });
    for (const [at, [body, expected]] of cases.entries()) {
      const { items } = await engine.run('trace', { target: `query${at}` });
      const tables = (kind) => {
        const names = items.filter(({ access }) => access === kind).map(({ steps }) => String(steps.at(-1).name));
        return [...new Set(names)].sort().join(' ');
      };
      assert.equal(`${tables('write')} | ${tables('read')}`.trim(), expected, body);
    }
  });
}

describe("the tables along TypeORM's relations", () => {
  const entities = `
    import { Entity, JoinColumn, JoinTable, ManyToMany, ManyToOne, OneToOne, PrimaryColumn } from 'typeorm';

    @Entity() export class Soil { @PrimaryColumn() id: number; }
    @Entity() export class Tag { @PrimaryColumn() id: number; }

    @Entity()
    export class Bed {
      @PrimaryColumn() id: number;
      @OneToOne(() => Soil, { cascade: true, eager: true }) @JoinColumn() soil: Soil;
    }

    @Entity()
    export class Crop {
      @PrimaryColumn() id: number;
      @ManyToOne(() => Bed) bed: Bed;
      @ManyToMany(() => Tag) @JoinTable({ name: 'crop_tag' }) tags: Tag[];
    }
  `;
  const head = `
    import { DataSource } from 'typeorm';
    import { Bed, Crop, Soil, Tag } from './entities';

    const source = new DataSource({});
    const [beds, crops] = [source.getRepository(Bed), source.getRepository(Crop)];
  `;
  itTouches(useSandbox(), { 'package.json': manifest('typeorm'), 'entities.ts': entities }, head, [
    ['await beds.find();', '| bed soil'],
    ['await crops.count({ where: { bed: { id: 1 } } });', '| bed crop'],
    [
      "await crops.createQueryBuilder('c').leftJoin('c.bed', 'b').leftJoin('b.soil', 's').getMany();",
      '| bed crop soil',
    ],
    ['const bed = new Bed(); bed.soil = new Soil(); await beds.save(bed);', 'bed soil |'],
    ['const crop = new Crop(); crop.bed = new Bed(); await crops.save(crop);', 'crop |'],
    ['const crop = new Crop(); crop.tags.push(new Tag()); await crops.save(crop);', 'crop crop_tag |'],
    ['await crops.delete(1);', 'crop crop_tag |'],
    ["await source.manager.insert('Soil', { id: 1 });", 'soil |'],
  ]);
});

describe("the tables along Sequelize's associations", () => {
  const head = `
    import { Sequelize } from 'sequelize';

    const db = new Sequelize({});
    const Bed = db.define('bed', {});
    const Crop = db.define('crop', {});
    const Tag = db.define('tag', {});
    Bed.hasMany(Crop, { onDelete: 'CASCADE' });
    Crop.belongsToMany(Tag, { through: 'crop_tags' });
  `;
  itTouches(useSandbox(), { 'package.json': manifest('sequelize') }, head, [
    ['await Bed.destroy({ where: {} });', 'beds crop_tags crops |'],
    ['await Bed.findAll({ include: { all: true } });', '| beds crops'],
    ['const { rows } = await Bed.findAndCountAll(); await rows[0].save();', 'beds | beds'],
    ['const crop = await Crop.findByPk(1); await crop.createTag({});', 'crop_tags tags | crops'],
  ]);
});

describe("the tables along Prisma's relations", () => {
  const schema = `
    model Bed {
      id    Int    @id
      crops Crop[]
    }

    model Crop {
      id    Int  @id
      bedId Int
      bed   Bed  @relation(fields: [bedId], references: [id])
      tags  Tag[]
    }

    model Tag {
      id    Int    @id
      crops Crop[]
    }
  `;
  const head = `
    import { PrismaClient } from '@prisma/client';

    const db = new PrismaClient();
    const where = { id: 1 };
  `;
  itTouches(useSandbox(), { 'package.json': manifest('@prisma/client'), 'schema.prisma': schema }, head, [
    ['await db.bed.update({ where, data: { crops: { connect: where } } });', 'Bed Crop |'],
    ['await db.crop.update({ where, data: { bed: { connect: where } } });', 'Crop |'],
    ['await db.tag.delete({ where });', 'Tag _CropToTag |'],
    ['await db.bed.findUnique({ where }).crops();', '| Bed Crop'],
  ]);
});

describe("the tables along Django's relations", () => {
  const models = `
    from django.db import models

    class Bed(models.Model): ...

    class Soil(models.Model):
        bed = models.OneToOneField(Bed, models.PROTECT)
        kind = models.TextField()

    class Tag(models.Model): ...

    class Crop(models.Model):
        bed = models.ForeignKey(Bed, models.PROTECT)
        name = models.TextField()
        tags = models.ManyToManyField(Tag)

    class Tree(Crop): ...
  `;
  const head = `
    from django.db.models import Count, Q
    from g.models import Bed, Crop, Tag, Tree
  `;
  itTouches(useSandbox(), { 'requirements.txt': 'django', 'g/__init__.py': '', 'g/models.py': models }, head, [
    ['list(Bed.objects.filter(Q(soil__kind="clay") | Q(crop__name="pea")))', '| g_bed g_crop g_soil'],
    ['list(Bed.objects.annotate(crops=Count("crop")))', '| g_bed g_crop'],
    ['list(Crop.objects.prefetch_related("tags"))', '| g_crop g_crop_tags g_tag'],
    ['Tree.objects.create()', 'g_crop g_tree |'],
    ['Tag.objects.all().delete()', 'g_crop_tags g_tag |'],
    ['Crop.objects.first().tags.create()', 'g_crop_tags g_tag | g_crop'],
  ]);
});

describe("the tables along SQLAlchemy's relationships", () => {
  const head = `
    from sqlalchemy import Column, ForeignKey, Integer, Table, select
    from sqlalchemy.orm import Session, declarative_base, relationship

    Base = declarative_base()
    crop_tags = Table("crop_tags", Base.metadata, Column("crop_id", ForeignKey("crops.id")))
    session = Session()

    class Tag(Base):
        __tablename__ = "tags"
        id = Column(Integer, primary_key=True)

    class Crop(Base):
        __tablename__ = "crops"
        id = Column(Integer, primary_key=True)
        tags = relationship(Tag, secondary=crop_tags)

    class Tree(Crop):
        __tablename__ = "trees"
        id = Column(ForeignKey("crops.id"), primary_key=True)
  `;
  itTouches(useSandbox(), { 'requirements.txt': 'sqlalchemy' }, head, [
    ['session.execute(select(Crop).join(Crop.tags))', '| crop_tags crops tags'],
    ['session.add(Crop(tags=known_tags()))', 'crop_tags crops |'],
    ['session.delete(session.get(Tag, 1))', 'crop_tags tags | tags'],
    ['session.add(Tree())', 'crops trees |'],
  ]);
});
