import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('a roundabout flow', () => {
  const box = useSandbox();

  it("passes a queue that has a stand-in, to a processor's file", async () => {
    const { callers, tablesReached } = await questionsAbout(box, {
      'package.json': manifest('bull', 'pg'),
      'schema.sql': 'CREATE TABLE visits (id int);',
      'count.js': `
        const db = new (require('pg').Pool)();
        module.exports = function count() { return db.query('INSERT INTO visits VALUES (1)'); };
      `,
      'queue.js': `
        const Queue = require('bull');
        let visits;
        if (process.env.REDIS) {
          visits = new Queue('visits');
          visits.process(4, require('path').join(__dirname, 'count.js'));
        } else {
          visits = { add() {} };
        }
        module.exports = { visits };
      `,
      'door.js': "exports.enter = () => require('./queue').visits.add({});",
    });
    assert.deepEqual(await callers('job:visits'), ['door.js:1']);
    assert.deepEqual(await callers('visits.add'), ['door.js:1?']);
    assert.deepEqual(await tablesReached('enter'), ['write visits']);
  });

  it('does not take the word after an id that may be left out for that id', async () => {
    const { callers } = await questionsAbout(box, {
      'package.json': manifest('express'),
      'server.js': `
        const app = require('express')();
        app.get('/books/:id', (req, res) => res.end());
        app.get('/books/:id/cover', (req, res) => res.end());
      `,
      'client.js': `
        const urlOf = (id, part) => (id ? '/books/' + id + '/' + part : '/books/' + part);
        export const cover = (id) => fetch(urlOf(id, 'cover'));
      `,
    });
    assert.deepEqual(await callers('GET /books/{id}/cover'), ['client.js:2']);
    assert.deepEqual(await callers('GET /books/{id}'), []);
  });

  it('finds the table of a schema file as the migrations beside it leave it', async () => {
    const { engine } = await questionsAbout(box, {
      'db/schema.sql': 'CREATE TABLE books (id int, name text);',
      'migrations/1_title.sql': 'ALTER TABLE books RENAME COLUMN name TO title;',
    });
    const { items } = await engine.run('tables', {});
    assert.deepEqual(
      items.map(({ name, columns }) => [name, ...columns.map((it) => it.name)]),
      [['books', 'id', 'title']],
    );
  });

  it("lets a module's migrations alter the one table of that name in another's", async () => {
    const { engine } = await questionsAbout(box, {
      'awards/migrations/1.sql': 'ALTER TABLE books ADD prize text; ALTER TABLE notes ADD jury text;',
      'catalog/migrations/1.sql': 'CREATE TABLE books (id int); CREATE TABLE notes (id int);',
      'desk/migrations/1.sql': 'CREATE TABLE notes (id int); DROP TABLE IF EXISTS books;',
    });
    const { items } = await engine.run('tables', {});
    const columns = items.flatMap(({ name, columns: all }) => all.map((it) => `${name}.${it.name}`));
    assert.deepEqual([...new Set(columns)], ['books.id', 'books.prize', 'notes.id']);
  });

  const PYTHON = {
    'requirements.txt': 'flask-sqlalchemy\nrq\nschedule\n',
    'models.py': `
      from flask_sqlalchemy import SQLAlchemy

      db = SQLAlchemy()

      class ById:
          @classmethod
          def by_id(cls, id):
              return cls.query.get(id)

      class Shelf(db.Model):
          id = db.Column(db.Integer, primary_key=True)
          books = db.relationship("Book", backref="shelf")

      class Book(ById, db.Model):
          id = db.Column(db.Integer, primary_key=True)
          shelf_id = db.Column(db.ForeignKey("shelf.id"))
    `,
    'work.py': `
      import schedule
      from models import Book, db
      from elsewhere import background, model_named

      def or_404(find, id):
          return find(id)

      def show(id):
          return or_404(Book.by_id, id)

      def place(book: Book):
          return book.shelf

      @background("slow")
      def purge():
          Book.query.delete()

      def tidy():
          purge.delay()

      def search(name):
          model = model_named(name)
          return db.session.query(model).all()

      schedule.every().day.do(tidy)
    `,
  };

  it('passes a method that is handed on, a backref, and a task under an unknown decorator', async () => {
    const { entries, tablesReached } = await questionsAbout(box, PYTHON);
    assert.deepEqual(await tablesReached('show'), ['read book']);
    assert.deepEqual(await tablesReached('place'), ['read shelf']);
    assert.deepEqual(await entries('job'), ['tidy', 'work.purge']);
    assert.deepEqual(await tablesReached('job:tidy'), ['write book']);
  });

  it('says that a model is looked up at run time', async () => {
    const { engine } = await questionsAbout(box, PYTHON);
    const { blindSpots } = await engine.run('trace', { target: 'search' });
    assert.deepEqual(
      blindSpots.map(({ kind, line }) => `${kind} ${line}`),
      ['query 23'],
    );
  });

  it('passes a view that is told its handlers, and says that it picks one from a table', async () => {
    const { engine, tablesReached } = await questionsAbout(box, {
      'requirements.txt': 'django\n',
      'settings.py': 'ROOT_URLCONF = "urls"',
      'shop/models.py': `
        from django.db import models

        class Draft(models.Model):
            pass
      `,
      'urls.py': `
        from django.urls import path
        from shop.models import Draft

        def dispatch(request, **kwargs):
            return kwargs[request.method](request)

        def save(request):
            Draft.objects.create()

        urlpatterns = [path("drafts", dispatch, {"POST": save})]
      `,
    });
    assert.deepEqual(await tablesReached('ANY /drafts'), ['write shop_draft']);
    assert.equal((await engine.run('trace', { target: 'dispatch' })).complete, false);
  });

  it("passes a static method of a model that is taken from Sequelize's registry", async () => {
    const { tablesReached } = await questionsAbout(box, {
      'package.json': manifest('sequelize'),
      'loan.js': `
        const { Model, Sequelize } = require('sequelize');
        const sequelize = new Sequelize();
        class Loan extends Model {
          static ofReader(id) { return this.findAll({ where: { id } }); }
        }
        Loan.init({}, { sequelize, modelName: 'loan' });
        module.exports = sequelize;
      `,
      'list.js': "exports.list = (id) => require('./loan').models.loan.ofReader(id);",
    });
    assert.deepEqual(await tablesReached('list'), ['read loans']);
  });

  it("passes the rows that an entity's constructor is given, where they cascade", async () => {
    const { tablesReached } = await questionsAbout(box, {
      'package.json': manifest('typeorm'),
      'loans.ts': `
        import { DataSource, Entity, OneToMany, PrimaryColumn } from 'typeorm';

        @Entity()
        class Fee {
          @PrimaryColumn() id: number;
        }

        @Entity()
        class Loan {
          @PrimaryColumn() id: number;
          @OneToMany(() => Fee, 'loan', { cascade: true }) fees: Fee[];
        }

        export const lend = (db: DataSource) => db.getRepository(Loan).save(new Loan({ fees: [new Fee()] }));
      `,
    });
    assert.deepEqual(await tablesReached('lend'), ['write fee', 'write loan']);
  });
});
