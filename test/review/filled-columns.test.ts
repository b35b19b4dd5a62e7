import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a new column that may not be null', () => {
  const box = useSandbox();

  it("needs no value where a project's helper gives it a default", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('drizzle-orm'),
      'columns.ts': `
        import { timestamp } from 'drizzle-orm/pg-core';

        export const date = (name) => timestamp(name).notNull();

        export const stamp = (name) => date(name).defaultNow();

        export const stamps = {
          seenAt: stamp('seen_at'),
        };
      `,
      'loans.ts': `
        import { drizzle } from 'drizzle-orm/node-postgres';
        import { integer, pgTable } from 'drizzle-orm/pg-core';
        import { date, stamp, stamps } from './columns';

        const loans = pgTable('loans', {
          book: integer('book'),
        });

        export const lend = (book) => drizzle().insert(loans).values({ book });
      `,
    });
    const gaining = (column) => findings({ 'loans.ts': ["integer('book'),", `integer('book'),\n  ${column},`] });
    assert.deepEqual(await gaining("lentAt: stamp('lent_at')"), []);
    assert.deepEqual(await gaining('...stamps'), []);
    assert.deepEqual(await gaining("dueAt: date('due_at')"), ['warning missing-input loans.due_at @ loans.ts']);
  });

  it('needs one again once a later statement drops its default', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('pg'),
      'migrations/1.sql':
        'CREATE TABLE loans (book int, days int NOT NULL);\nALTER TABLE loans ALTER days SET DEFAULT 7;',
      'loans.js': "exports.lend = () => new (require('pg').Pool)().query('INSERT INTO loans (book) VALUES (1)');",
    });
    assert.deepEqual(await findings({ 'migrations/2.sql': 'ALTER TABLE loans ALTER COLUMN days DROP DEFAULT;' }), [
      'warning missing-input loans.days @ loans.js',
    ]);
  });

  it('needs no value where a statement in code gives it a default', async () => {
    const filler = Array.from({ length: 8 }, (_, at) => `note${at} TEXT,`).join('\n    ');
    const { findings } = await reviewable(box, {
      'package.json': manifest('pg'),
      'loans.js': [
        "const pool = new (require('pg').Pool)();",
        `pool.query(\`CREATE TABLE loans (\n    ${filler}\n    book INTEGER\n)\`);`,
        "exports.lend = (book) => pool.query('INSERT INTO loans (book) VALUES ($1)', [book]);",
      ].join('\n\n'),
    });
    const gaining = (column) => findings({ 'loans.js': ['book INTEGER', `book INTEGER,\n    ${column}`] });
    assert.deepEqual(await gaining('renewals INTEGER NOT NULL DEFAULT 0'), []);
    assert.deepEqual(await gaining('renewals INTEGER NOT NULL'), ['warning missing-input loans.renewals @ loans.js']);
  });
});
