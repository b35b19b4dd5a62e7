import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

describe("a column's callers", () => {
  const box = useSandbox();

  it('include, as inferred, a query that is partly made elsewhere', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('@prisma/client'),
      'schema.prisma': `
        model Book {
          id    Int    @id
          title String
          code  String @map("isbn")
        }
      `,
      'books.ts': `
        import { PrismaClient } from '@prisma/client';

        const { book } = new PrismaClient({ log: ['query'] });
        const select = { title: true };

        export const byCode = (code) => book.findFirst({ where: { OR: [{ code }] }, select });
        export const matching = (where) => book.findMany({ where, select });
        export const titled = (input) => book.findMany({ where: { title: input.code }, select });
      `,
    });
    assert.deepEqual(await ask.callers('table:Book.isbn'), ['books.ts:6', 'books.ts:7?']);
  });

  it('are told apart by their tables in SQL and in Supabase', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('@supabase/ssr'),
      'schema.sql': 'create table books (id int, title text); create table films (id int, title text);',
      'queries.js': `
        export const both = (db) => db.query('select f.title, b.id from books as b, films f');
        export const rows = (db) => db.query('select b.* from books b');
        export const total = (db) => db.query('select count(*) from books');
        export const rename = (db) => db.from('books').update({ title: '' }).eq('id', 1);
        export const ids = (db) => db.from('books').select('id');
      `,
    });
    assert.deepEqual(await ask.callers('table:books.title'), ['queries.js:2?', 'queries.js:4']);
  });

  it('include an attribute that is set on a loaded row', async () => {
    const ask = await questionsAbout(box, {
      'requirements.txt': 'sqlalchemy',
      'books.py': `
        from sqlalchemy import Column, Integer, Text
        from sqlalchemy.orm import declarative_base

        class Book(declarative_base()):
            __tablename__ = "books"
            id = Column(Integer, primary_key=True)
            title = Column("name", Text)

        def rename(session, book: Book):
            book.title = ""
            session.commit()
      `,
    });
    assert.deepEqual(await ask.callers('table:books.name'), ['books.py:11']);
    assert.deepEqual(await ask.callers('table:books.id'), []);
  });
});

describe('tables of one name', () => {
  const box = useSandbox();
  const schema = (columns: string) => `
    import { pgTable, text } from 'drizzle-orm/pg-core';

    export const items = pgTable('items', { id: text(), ${columns} });
    export const list = (db) => db.select().from(items);
  `;

  it('are two where their models differ, and a name covers both', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('drizzle-orm'),
      'shop/db.ts': schema('price: text(), stock: text()'),
      'feed/db.ts': schema('link: text(), title: text()'),
    });
    assert.deepEqual(await ask.callers('table:items'), ['feed/db.ts:4', 'shop/db.ts:4']);
    assert.deepEqual(await ask.callers('shop/db.ts#table:items'), ['shop/db.ts:4']);
  });

  it('are one where each dialect has the same model', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('drizzle-orm'),
      'postgres/db.ts': schema('price: text()'),
      'sqlite/db.ts': schema('price: text()'),
    });
    assert.equal((await ask.engine.run('tables', {})).items.length, 1);
  });
});

describe("an environment variable's callers", () => {
  const box = useSandbox();

  it('are certain where the environment is read, and inferred through a helper', async () => {
    const ask = await questionsAbout(box, {
      'mail.js': `
        import { env } from './settings';

        export const direct = process.env['MAIL_URL'];
        export const validated = env.MAIL_URL;
        export const other = labels.MAIL_URL;
      `,
      'mail.py': `
        import os

        a = os.environ["MAIL_URL"]
        b = os.getenv("MAIL_URL")
        c = config("MAIL_URL")
        print("MAIL_URL")
      `,
    });
    assert.deepEqual(await ask.callers('env:MAIL_URL'), [
      'mail.js:3',
      'mail.js:4?',
      'mail.py:3',
      'mail.py:4',
      'mail.py:5?',
    ]);
  });
});
