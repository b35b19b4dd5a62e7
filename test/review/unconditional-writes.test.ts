import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const APPLICATION = {
  'package.json': manifest('drizzle-orm', 'mongoose', 'pg', 'knex'),
  'requirements.txt': 'django\nsqlalchemy',
  'schema.sql': 'CREATE TABLE fines (id int, paid boolean);',
  'holds.ts': `
    import { eq, lt } from 'drizzle-orm';
    import { drizzle } from 'drizzle-orm/node-postgres';
    import { integer, pgTable } from 'drizzle-orm/pg-core';

    const db = drizzle(process.env.DATABASE_URL);
    const holds = pgTable('holds', { id: integer('id'), days: integer('days') });

    export async function extend(id) {
      await db
        .update(holds)
        .set({ days: 7 })
        .where(eq(holds.id, id));
    }
  `,
  'visits.js': `
    import mongoose from 'mongoose';

    const Visit = mongoose.model('Visit', new mongoose.Schema({ ended: Boolean }));

    export async function forget(filter) {
      await Visit.deleteMany({ ended: true });
    }
  `,
  'fines.js': `
    import knex from 'knex';
    import { Pool } from 'pg';

    const pool = new Pool();
    const db = knex({ client: 'pg' });

    export async function clear() {
      await pool.query('DELETE FROM fines WHERE paid');
    }

    export async function waive(id) {
      await db('fines').where({ id }).del();
    }
  `,
  'desk/models.py': `
    from django.db import models

    class Loan(models.Model):
        returned = models.BooleanField()

    def purge():
        Loan.objects.filter(returned=True).delete()
  `,
};

describe('a write that loses its only condition', () => {
  const box = useSandbox();

  it('is a warning, however the query is written', async () => {
    const { findings } = await reviewable(box, APPLICATION);
    const cases = [
      ['holds.ts', '\n    .where(eq(holds.id, id))', '', 'holds'],
      ['visits.js', '{ ended: true }', '{}', 'visits'],
      ['fines.js', ' WHERE paid', '', 'fines'],
      ['fines.js', '.where({ id })', '', 'fines'],
      ['desk/models.py', 'filter(returned=True)', 'all()', 'desk_loan'],
    ];
    for (const [path, condition, rest, table] of cases)
      assert.deepEqual(await findings({ [path]: [condition, rest] }), [`warning lost-guard ${table} @ ${path}`]);
  });

  it('is not one whose condition is now given to it, or added later', async () => {
    const { findings } = await reviewable(box, APPLICATION);
    assert.deepEqual(await findings({ 'visits.js': ['{ ended: true }', 'filter'] }), []);
    const later = [
      "await db('fines').where({ id }).del();",
      "const all = db('fines').del();\n  await all.where({ id });",
    ];
    assert.deepEqual(await findings({ 'fines.js': later }), []);
  });
});
