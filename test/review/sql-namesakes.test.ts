import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const NAMESAKES = [
  'select count(*) name, id from beds group by id order by name',
  'with totals (name) as (select id from beds) select name from totals',
  'select id::name from beds',
  'select id from beds where id = :name',
  'select id from beds where id = @name',
  'select id from beds where id = %(name)s',
];
const USES = [
  'select distinct on (id) name, id from beds',
  'with totals (name) as (select name from beds) select name from totals',
  'select id from beds where name = :name',
];

describe('a column that is dropped under SQL text', () => {
  const box = useSandbox();

  it('breaks the queries that name it, and none that only spells it', async () => {
    const app = await reviewable(box, {
      'package.json': manifest('pg'),
      'migrations/1.sql': 'create table beds (id int, name text);',
      'queries.js': [...USES, ...NAMESAKES].map((sql) => `new (require('pg').Pool)().query('${sql}');`).join('\n'),
    });
    app.change({ 'migrations/2.sql': 'alter table beds drop column name;' });
    const { items } = await app.engine.run('review', {});
    assert.deepEqual(
      items.map(({ severity, affected }) => [severity, affected.map(({ line }) => line)]),
      [['error', [1, 2, 3]]],
    );
  });
});
