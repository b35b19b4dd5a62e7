import assert from 'node:assert/strict';
import { tablesOf } from '../../tools/tables';

describe('tables from migrations', () => {
  it('replays SQL in the order of its numbers, without the files that undo it', async () => {
    const { columns, tables } = await tablesOf({
      'migrations/1_initial_migration/up.sql':
        'create table author (id int primary key, nick text);\ncreate table gone (id int);',
      'migrations/1_initial_migration/down.sql': 'drop table author;',
      'migrations/2.do.sql': 'create table book (id int, author int references author);\ndrop table gone;',
      'migrations/2.undo.sql': 'drop table book;',
      'migrations/10.sql': 'alter table author rename to writer;\nalter table writer rename nick to name;',
    });
    assert.deepEqual(columns, { book: 'id author>writer.id', writer: 'id name' });
    assert.deepEqual([tables[1].columns[1].path, tables[1].columns[1].line], ['migrations/10.sql', 2]);
  });

  it("follows SQLite's copy, drop and rename", async () => {
    const { columns } = await tablesOf({
      'db/V1__a.sql': 'CREATE TABLE a (x, y);',
      'db/V1.1__b.sql':
        'CREATE TABLE "new_a" (x, z); INSERT INTO new_a SELECT x, y FROM a; DROP TABLE a; ALTER TABLE new_a RENAME TO a;',
    });
    assert.deepEqual(columns, { a: 'x z' });
  });

  it('replays Knex migrations, and finds the queries of its builder', async () => {
    const { columns, uses } = await tablesOf({
      'migrations/1.js': `const stamp = (t) => t.timestamps();
        exports.up = (knex) => knex.schema
          .createTable('users', (t) => { t.increments(); t.text('old'); })
          .createTable('notes', (t) => { t.integer('user').references('id').inTable('users'); stamp(t); });
        exports.down = (knex) => knex.schema.dropTable('notes').dropTable('users');`,
      'migrations/2.js': `export async function up(knex) { await knex.schema.alterTable('users', (t) => t.dropColumn('old')); }`,
      'notes.js': `const db = require('knex')({});
        function list() { return db('notes as n').join('users', 'id', 'user'); }
        function clear() { return db('notes').where({}).del(); }`,
    });
    assert.deepEqual(columns, { notes: 'user>users.id created_at updated_at', users: 'id' });
    assert.deepEqual(uses, ['clear writes notes', 'list reads notes', 'list reads users']);
  });

  it("replays Sequelize's query interface, Kysely's schema and SQL text", async () => {
    const { columns, uses } = await tablesOf({
      'migrations/1.js': `module.exports = {
        up: (q, S) => q.createTable('a', { id: { primaryKey: true }, x: S.TEXT }), down: (q) => q.dropTable('a') };`,
      'migrations/2.ts': `export class Two {
        async up(q) { await q.query('ALTER TABLE a RENAME x TO y'); }
        async down(q) { await q.query('ALTER TABLE a RENAME y TO x'); } }`,
      'migrations/3.ts': `export const up = (db) => db.schema.createTable('b').addColumn('z', 'text').execute();`,
      'b.ts': `export const move = (db) => db.insertInto('b').expression(db.selectFrom('a'));`,
    });
    assert.deepEqual(columns, { a: 'id y', b: 'z' });
    assert.deepEqual(uses, ['move reads a', 'move writes b']);
  });

  it("takes a migration's spelling of a name that a model only implies", async () => {
    const { columns } = await tablesOf({
      'migrations/1.sql': 'create table users (id int, first_name text);',
      'user.js': `module.exports = (db, types) => db.define('user', { firstName: types.TEXT }, { timestamps: false });`,
    });
    assert.deepEqual(columns, { users: 'id first_name' });
  });

  it('gives SQL text to the function that holds it, and takes no sentence for SQL', async () => {
    const { uses } = await tablesOf({
      'schema.sql': 'create table users (id int);',
      'a.js': `function rawQuery(text) { return pool.query(text); }
        function list(where) { const text = \`select * from users \${where}\`; return rawQuery(text); }
        function hint() { show('Select one from users'); console.log('select 1 from users'); }`,
      'b.py': 'def wipe(cursor):\n    cursor.execute("DELETE FROM users")',
    });
    assert.deepEqual(uses, ['list reads users', 'wipe writes users']);
  });
});
