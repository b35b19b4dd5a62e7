import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a change to a database that its clients query', () => {
  const box = useSandbox();
  const weighing = (parameters) =>
    `CREATE FUNCTION weigh_hive(${parameters}) RETURNS int LANGUAGE sql AS $$ SELECT id FROM hives $$;`;
  const FILES = {
    'package.json': manifest('@supabase/supabase-js'),
    'supabase/migrations/1.sql': `CREATE TABLE hives (id int);\n${weighing('hive_id int')}`,
    'hives.ts': `
      export const listHives = (supabase) => supabase.from('hives').select();
      export const weigh = (supabase, id) => supabase.rpc('weigh_hive', { hive_id: id });
    `,
  };

  it("is held against the calls of the database's functions", async () => {
    const { findings } = await reviewable(box, FILES);
    const migrated = (sql) => findings({ 'supabase/migrations/2.sql': sql });
    const remade = (parameters) => migrated(`DROP FUNCTION weigh_hive;\n${weighing(parameters)}`);
    assert.deepEqual(await migrated('ALTER FUNCTION public.weigh_hive(int) RENAME TO weigh;'), [
      'error broken-reference weigh_hive @ hives.ts',
    ]);
    assert.deepEqual(await migrated('ALTER FUNCTION weigh_hive(int) OWNER TO keeper;'), []);
    assert.deepEqual(await remade('id int'), ['warning missing-input hive_id @ hives.ts']);
    assert.deepEqual(await remade('hive_id int, unit text'), ['warning missing-input unit @ hives.ts']);
    assert.deepEqual(await remade("hive_id int, unit text DEFAULT 'kg', OUT total int"), []);
  });

  it('has the tables and functions named that new code makes up', async () => {
    const { findings } = await reviewable(box, FILES);
    const renamed = { 'hives.ts': ["'hives'", "'skeps'"] };
    assert.deepEqual(await findings(renamed), ['warning broken-reference skeps @ hives.ts']);
    assert.deepEqual(await findings({ ...renamed, 'supabase/migrations/2.sql': 'CREATE TABLE skeps (id int);' }), []);
    assert.deepEqual(await findings({ 'hives.ts': ['weigh_hive', 'weigh_skep'] }), [
      'warning broken-reference weigh_skep @ hives.ts',
    ]);
  });

  it('loses a guard with row-level security, unless that is turned on again', async () => {
    const { findings } = await reviewable(box, FILES);
    const [off, on] = ['DISABLE', 'ENABLE'].map((verb) => `ALTER TABLE public."hives" ${verb} ROW LEVEL SECURITY;\n`);
    assert.deepEqual(await findings({ 'supabase/migrations/2.sql': off }), [
      'warning lost-guard hives @ supabase/migrations/2.sql',
    ]);
    assert.deepEqual(await findings({ 'supabase/migrations/2.sql': off + on }), []);
  });
});
