import assert from 'node:assert/strict';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';
import { assertEachReaches } from '../../tools/spellings';

const MONGOOSE = `
  import { model, Schema } from 'mongoose';

  const Log = model('Log', new Schema({ text: String }));
  const schema = new Schema({ log: { type: Schema.Types.ObjectId, ref: 'Log' } });
  schema.post('save', () => Log.create({}));
  schema.pre('findOneAndDelete', () => Log.deleteMany({}));
  schema.static('purge', () => Log.deleteMany({}));
  const Pot = model('Pot', schema);
`;
const SEQUELIZE = `
  import { DataTypes, Sequelize } from 'sequelize';
  import { AfterUpdate, Model, Table } from 'sequelize-typescript';

  const db = new Sequelize();
  const Log = db.define('log', { text: DataTypes.TEXT });
  const Pot = db.define('pot', { glaze: DataTypes.TEXT }, { hooks: { afterCreate: () => Log.create({}) } });
  Pot.afterDestroy(() => Log.create({}));
  Pot.prototype.note = () => Log.create({});
  const Shelf = db.define('shelf', { height: DataTypes.INTEGER });
  Shelf.hasMany(Log);

  @Table
  class Kiln extends Model {
    @AfterUpdate
    static note() {
      return Log.create({});
    }
  }
`;
const TYPEORM = `
  import { AfterInsert, DataSource, Entity, EventSubscriber, OneToMany } from 'typeorm';

  const db = new DataSource({});

  @Entity('logs')
  class Log {}

  @Entity('pots')
  class Pot {
    @AfterInsert()
    note() {
      return db.manager.insert(Log, {});
    }
  }

  @Entity('shelves')
  class Shelf {
    @OneToMany(() => Log, 'shelf', { cascade: true }) logs: Log[];
  }

  @EventSubscriber()
  class ShelfSubscriber {
    listenTo() {
      return Shelf;
    }

    afterRemove() {
      return db.manager.insert(Log, {});
    }
  }
`;
const DJANGO = `
  from django import forms
  from django.db import models
  from rest_framework import serializers

  class Log(models.Model):
      class Meta:
          db_table = "logs"

  class Pot(models.Model):
      def save(self, **options):
          Log.objects.create()

  class PotForm(forms.ModelForm):
      class Meta:
          model = Pot

  class NameForm(forms.Form):
      def clean_name(self):
          Log.objects.create()

  class PotSerializer(serializers.Serializer):
      def get_views(self, pot):
          return Log.objects.create()
`;
const SQLALCHEMY = `
  from sqlalchemy import event
  from sqlalchemy.orm import DeclarativeBase, Mapped

  class Base(DeclarativeBase): ...

  class Pot(Base):
      __tablename__ = "pots"
      id: Mapped[int]

  class Log(Base):
      __tablename__ = "logs"
      id: Mapped[int]

  @event.listens_for(Pot, "after_insert")
  def note(mapper, db, pot):
      db.add(Log())
`;

describe('code that an ORM runs by itself', () => {
  const box = useSandbox();
  const reaching = (path: string, text: string, expected: string, ...statements: string[]) =>
    assertEachReaches(box, { [path]: text }, path, statements, expected);

  it("is Mongoose's middleware", () =>
    reaching(
      'shop.js',
      MONGOOSE,
      'write logs',
      'new Pot().save()',
      'Pot.create({})',
      'Pot.findByIdAndDelete(1)',
      'Pot.purge()',
    ));

  it("is Mongoose's joins", () =>
    reaching(
      'shop.js',
      MONGOOSE,
      'read logs',
      'Pot.find().populate("log")',
      'Pot.aggregate([{ $lookup: { from: "logs" } }])',
    ));

  it("is Sequelize's hooks", () =>
    reaching(
      'shop.ts',
      SEQUELIZE,
      'write logs',
      'Pot.create({})',
      'Pot.destroy({})',
      'Kiln.update({})',
      '(await Pot.findOne()).note()',
      'Shelf.create({}, { include: [Log] })',
    ));

  it("is Sequelize's associations", () =>
    reaching(
      'shop.ts',
      SEQUELIZE,
      'read logs',
      '(await Shelf.findOne()).getLogs()',
      'Shelf.findAll({ include: "logs" })',
    ));

  it("is TypeORM's listeners and cascades", () =>
    reaching(
      'shop.ts',
      TYPEORM,
      'write logs',
      'db.manager.save(new Pot())',
      'db.manager.remove(new Shelf())',
      'db.getRepository(Shelf).save({ logs: [{}] })',
      'db.createQueryBuilder().relation(Shelf, "logs").of(1).add(2)',
    ));

  it("is a Django model's own save, and the methods of forms and serializers", () =>
    reaching(
      'shop/models.py',
      DJANGO,
      'write logs',
      'Pot.objects.create()',
      'PotForm().save()',
      'NameForm().is_valid()',
      'PotSerializer().data',
    ));

  it("is SQLAlchemy's listeners", () => reaching('shop.py', SQLALCHEMY, 'write logs', 'db.add(Pot())'));

  it('is not run by a write that passes it by', async () => {
    const ask = await questionsAbout(box, {
      'shop.js': `${MONGOOSE}  export const restock = () => Pot.updateMany({}, {});`,
    });
    assert.deepEqual(await ask.tablesReached('restock'), ['write pots']);
  });
});
