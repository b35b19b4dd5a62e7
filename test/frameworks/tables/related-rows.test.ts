import { manifest } from '../../tools/indexed';
import { dedented } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';
import { assertWrites } from '../../tools/spellings';

const indented = (body) => body.replaceAll(/^/gm, '    ');

describe('a write to a row that is reached indirectly', () => {
  const box = useSandbox();

  const django = (bodies) => ({
    'requirements.txt': 'django',
    'site/settings.py': 'ROOT_URLCONF = "shed.views"',
    'shed/__init__.py': '',
    'shed/middleware.py': `
      from shed.models import Shelf

      def with_shelf(request):
          request.shelf = Shelf.objects.first()
    `,
    'shed/models.py': `
      from django.conf import settings
      from django.db import models

      class Shelf(models.Model):
          def dust(self):
              self.save()

      class Tool(models.Model):
          shelf = models.ForeignKey(Shelf, models.PROTECT)

      class Loan(models.Model):
          tool = models.ForeignKey("shed.Tool", models.PROTECT, related_name="loans")

      class Label(models.Model):
          tools = models.ManyToManyField(Tool)
          shelves = models.ManyToManyField(Shelf, through="Sticker")

      class Sticker(models.Model):
          pass

      class Card(models.Model):
          holder = models.OneToOneField(settings.AUTH_USER_MODEL, models.PROTECT)
    `,
    'shed/views.py': [
      dedented(`
        from django.apps import apps
        from django.forms import inlineformset_factory, modelform_factory
        from django.urls import path
        from shed.models import Label, Loan, Shelf, Tool

        def touch(row):
            row.save()
      `),
      ...bodies.map((body, at) => `def view${at}(request):\n${indented(body)}\n`),
      `urlpatterns = [${bodies.map((_, at) => `path("${at}", view${at})`).join(', ')}]`,
    ].join('\n'),
  });

  it('is told in Django', () =>
    assertWrites(
      box,
      [
        ['shed_shelf', 'Tool.objects.get(pk=1).shelf.dust()'],
        ['shed_tool', 'Loan.objects.get(pk=1).tool.shelf.tool_set.update(shelf=1)'],
        ['shed_loan', 'for loan in Tool.objects.get(pk=1).loans.all():\n    loan.delete()'],
        ['shed_card', 'request.user.card.save()'],
        ['shed_shelf', 'request.shelf.save()'],
        ['shed_tool', 'for at, tool in enumerate(Tool.objects.all()):\n    tool.save()'],
        ['shed_tool', 'touch(Tool.objects.first())'],
        ['shed_loan', 'apps.get_model("shed", "Loan").objects.create()'],
        ['shed_sticker', 'Label.objects.get(pk=1).shelves.add(1)'],
        ['shed_label_tools', 'Link = Label.tools.through\nLink.objects.bulk_create([])'],
        ['shed_tool', 'modelform_factory(Tool, fields=[])(request.POST).save()'],
        ['shed_loan', 'Loans = inlineformset_factory(Tool, Loan)\nLoans(request.POST).save()'],
        ['', 'return Tool.objects.get(pk=1).shelf.pk'],
      ],
      django,
    ));

  const sqlalchemy = (bodies) => ({
    'requirements.txt': 'fastapi\nsqlalchemy',
    'models.py': `
      from sqlalchemy import Column, ForeignKey, Integer
      from sqlalchemy.orm import DeclarativeBase, relationship

      class Base(DeclarativeBase):
          pass

      class Shelf(Base):
          __tablename__ = "shelves"
          height = Column(Integer, primary_key=True)
          tools = relationship("Tool", backref="shelf")

      class Tool(Base):
          __tablename__ = "tools"
          uses = Column(Integer, primary_key=True)
          shelf_id = Column(ForeignKey("shelves.height"))
    `,
    'main.py': [
      dedented(`
        from fastapi import Depends, FastAPI
        from sqlalchemy import select
        from sqlalchemy.dialects.postgresql import insert as upsert
        from sqlalchemy.orm import Session
        from marshmallow_sqlalchemy import SQLAlchemyAutoSchema
        from models import Shelf, Tool

        class ToolSchema(SQLAlchemyAutoSchema):
            class Meta:
                model = Tool

        app = FastAPI()

        def favourite(db: Session):
            return db.get(Tool, 1)
      `),
      ...bodies.map(
        (body, at) =>
          `@app.post("/${at}")\ndef view${at}(db: Session, names: list, mine=Depends(favourite)):\n${indented(body)}\n`,
      ),
    ].join('\n'),
  });

  it('is told in SQLAlchemy', () =>
    assertWrites(
      box,
      [
        ['shelves', 'db.get(Tool, 1).shelf.height = 2'],
        ['tools', 'for tool in db.get(Shelf, 1).tools:\n    tool.uses = 0'],
        ['tools', 'mine.uses += 1'],
        ['tools', 'db.add(ToolSchema().load({}))'],
        ['tools', 'ToolSchema().load({}, instance=mine)'],
        ['tools', 'db.add_all([Tool() for name in names])'],
        ['tools', 'db.execute(upsert(Tool).values(uses=1))'],
        ['tools', 'db.execute(Tool.__table__.delete())'],
        ['shelves', 'tool, shelf = db.execute(select(Tool, Shelf)).first()\nshelf.height = 1'],
      ],
      sqlalchemy,
    ));

  const node = (bodies) => ({
    'package.json': manifest('express', 'typeorm', 'mongoose', 'sequelize', 'better-sqlite3'),
    'schema.sql': 'create table notes (id int);',
    'app.ts': `
      import Database from 'better-sqlite3';
      import express from 'express';
      import mongoose from 'mongoose';
      import { DataTypes, Sequelize } from 'sequelize';
      import { BaseEntity, DataSource, Entity, ManyToOne } from 'typeorm';

      @Entity()
      class Shelf extends BaseEntity {}

      @Entity()
      class Tool extends BaseEntity {
        @ManyToOne(() => Shelf) shelf: Shelf;
      }

      const { manager } = new DataSource({});
      const tools = manager.getRepository(Tool).extend({
        retire() {
          return this.update(1, {});
        },
      });

      const seed = new mongoose.Schema({ name: String });
      seed.methods.sow = function () {
        return this.save();
      };
      seed.statics.clear = function () {
        return this.deleteMany({});
      };
      const Seed = mongoose.model('Seed', seed);

      const sequelize = new Sequelize();
      const Bed = sequelize.define('bed', { width: DataTypes.INTEGER });
      Bed.hasMany(sequelize.define('row', { depth: DataTypes.INTEGER }));

      const forget = new Database('notes.db').prepare('DELETE FROM notes');

      const app = express();
      ${bodies.map((body, at) => `app.post('/${at}', async () => ${body});`).join('\n')}
    `,
  });

  it("is told in Node's libraries", () =>
    assertWrites(
      box,
      [
        ['shelf', '(await Tool.findOneBy({})).shelf.save()'],
        ['tool', 'manager.softRemove(await manager.find(Tool))'],
        ['tool', 'tools.retire()'],
        ['seeds', '(await Seed.findById(1)).sow()'],
        ['seeds', 'Seed.clear()'],
        ['rows', '(await Bed.findByPk(1)).createRow({})'],
        ['notes', 'forget.run()'],
      ],
      node,
    ));
});
