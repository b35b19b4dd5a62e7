import assert from 'node:assert/strict';
import { tablesOf } from '../../tools/tables';

describe('a deletion', () => {
  it('writes the tables that cascade from it in SQL, through any number of steps', async () => {
    const { uses } = await tablesOf({
      'migrations/1.sql': `
        CREATE TABLE shelves (id int PRIMARY KEY);
        CREATE TABLE books (id int PRIMARY KEY, shelf_id int REFERENCES shelves ON DELETE CASCADE);
        CREATE TABLE labels (shelf_id int REFERENCES shelves ON UPDATE CASCADE ON DELETE SET NULL);
        CREATE TABLE pages (book_id int, FOREIGN KEY (book_id) REFERENCES books (id) ON UPDATE RESTRICT ON DELETE CASCADE);
        CREATE TABLE loans (book_id int, CONSTRAINT lent FOREIGN KEY (book_id) REFERENCES books ON DELETE CASCADE);
      `,
      'migrations/2.sql': 'ALTER TABLE loans DROP CONSTRAINT lent;',
      'shelves.ts': `
        export const clear = (db) => db.query('DELETE FROM shelves');
        export const renumber = (db) => db.query('UPDATE shelves SET id = id + 1');
      `,
    });
    assert.deepEqual(uses, [
      'clear writes books?',
      'clear writes pages?',
      'clear writes shelves',
      'renumber writes shelves',
    ]);
  });

  it("follows Prisma's onDelete", async () => {
    const { uses } = await tablesOf({
      'prisma/schema.prisma': `
        model Shelf {
          id    Int    @id
          books Book[]
        }

        model Book {
          id      Int   @id
          shelfId Int
          shelf   Shelf @relation(fields: [shelfId], references: [id], onDelete: Cascade)
        }
      `,
      'shelves.ts': `
        import { PrismaClient } from '@prisma/client';
        export const clear = () => new PrismaClient().shelf.deleteMany();
      `,
    });
    assert.deepEqual(uses, ['clear writes Book?', 'clear writes Shelf']);
  });

  it("follows Drizzle's onDelete", async () => {
    const { uses } = await tablesOf({
      'shelves.ts': `
        import { drizzle } from 'drizzle-orm/node-postgres';
        import { integer, pgTable } from 'drizzle-orm/pg-core';

        const shelves = pgTable('shelves', { id: integer('id').primaryKey() });
        const books = pgTable('books', { shelf: integer('shelf').references(() => shelves.id, { onDelete: 'cascade' }) });
        export const clear = () => drizzle().delete(shelves);
      `,
    });
    assert.deepEqual(uses, ['clear writes books?', 'clear writes shelves']);
  });

  it("follows Django's on_delete", async () => {
    const { uses } = await tablesOf({
      'shop/models.py': [
        'from django.db import models',
        'class Shelf(models.Model): ...',
        'class Book(models.Model):',
        '    shelf = models.ForeignKey(Shelf, models.CASCADE)',
        'class Label(models.Model):',
        '    shelf = models.ForeignKey(Shelf, on_delete=models.PROTECT)',
        'def clear():',
        '    Shelf.objects.all().delete()',
      ].join('\n'),
    });
    assert.deepEqual(uses, ['clear writes shop_book?', 'clear writes shop_shelf']);
  });
});
