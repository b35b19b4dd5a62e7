import assert from 'node:assert/strict';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';
import { assertEachReaches } from '../../tools/spellings';

const SHOP = {
  'package.json': '{ "dependencies": { "pg": "8", "@supabase/supabase-js": "2" } }',
  'migrations/1.sql': `
    CREATE TABLE pots (id int, glaze text, price int);
    CREATE TABLE sales (id int);
    CREATE TABLE columns (id int);
    CREATE TABLE audits (id int);
    CREATE VIEW cheap_pots AS SELECT * FROM pots WHERE price < 5;
    CREATE FUNCTION sell_pot(pot int) RETURNS void AS $$ BEGIN DELETE FROM columns; END $$ LANGUAGE plpgsql;`,
  'migrations/2.sql': `
    CREATE OR REPLACE FUNCTION public.sell_pot(pot int) RETURNS void AS $$
    DECLARE audits int;
    BEGIN
      SELECT id INTO audits FROM cheap_pots;
      INSERT INTO sales VALUES (pot);
    END $$ LANGUAGE plpgsql;

    CREATE FUNCTION note_change() RETURNS trigger AS $$ BEGIN INSERT INTO audits VALUES (1); END $$ LANGUAGE plpgsql;
    CREATE TRIGGER note_change AFTER DELETE ON pots FOR EACH ROW EXECUTE FUNCTION note_change();`,
  'statements.js': `
    export const REGLAZE = 'UPDATE pots SET glaze = $1';
    export const queries = { reglaze: REGLAZE };`,
  'shop.js': `
    import pg from 'pg';
    import { queries, REGLAZE } from './statements.js';

    const pool = new pg.Pool();
    const change = (text, values) => pool.query(text, values);
    const changeLater = (values, text) => change(text, values);
  `,
};
const withCode = (code: string) => ({ ...SHOP, 'shop.js': `${SHOP['shop.js']}  ${code}` });
const FILTERS = ['id', 'id', 'id', 'id', 'price', 'id']
  .map((column, at) => `if (request.has${at}) text += ' AND ${column} > ${at}';`)
  .join('\n');

describe('SQL text', () => {
  const box = useSandbox();

  it('counts however it gets to the driver', () =>
    assertEachReaches(
      box,
      SHOP,
      'shop.js',
      [
        'await change(REGLAZE)',
        'await change(queries.reglaze)',
        'await changeLater([], REGLAZE)',
        'await change("Update pots Set price = 1")',
        'await request.db.run(REGLAZE)',
        'await request.batch([{ text: "DELETE FROM pots" }])',
        'await request.send("-- clear\\nDELETE FROM pots")',
        'await pool.query(" DELETE FROM pots ".trimEnd())',
        `let text = 'INSERT INTO pots VALUES ';
        for (const pot of request.pots) text += '(' + pot + '),';
        await pool.query(text.slice(0, -1));`,
      ],
      'write pots',
    ));

  it('keeps its table and its columns when many conditions append to it', async () => {
    const code = `export function search(request) {\nlet text = 'SELECT id FROM pots WHERE true';\n${FILTERS}\nreturn pool.query(text + ' LIMIT 9');\n}`;
    const ask = await questionsAbout(box, withCode(code));
    assert.deepEqual(await ask.tablesReached('search'), ['read pots']);
    assert.match((await ask.callers('table:pots.price')).join(), /^shop\.js:\d+$/);
  });

  it('goes on through views, functions and triggers, as the last migration leaves them', async () => {
    const ask = await questionsAbout(
      box,
      withCode(`
        export const browse = () => pool.query('SELECT * FROM cheap_pots');
        export const sell = () => pool.query('SELECT sell_pot($1)');
        export const sellRemotely = (supabase) => supabase.rpc('sell_pot');
        export const smash = () => pool.query('DELETE FROM pots');
        export const reglaze = () => pool.query(REGLAZE);`),
    );
    assert.deepEqual(await ask.tablesReached('browse'), ['read pots']);
    assert.deepEqual(await ask.tablesReached('sell'), ['read pots', 'write sales']);
    assert.deepEqual(await ask.tablesReached('sellRemotely'), ['read pots', 'write sales']);
    assert.deepEqual(await ask.tablesReached('smash'), ['write audits', 'write pots']);
    assert.deepEqual(await ask.tablesReached('shop.js#reglaze'), ['write pots']);
  });

  it('is a blind spot where it is not known, or names what the schema lacks', async () => {
    const ask = await questionsAbout(
      box,
      withCode(`
        export const unknown = (request) => change(request.statement);
        export const foreign = () => change('DELETE FROM kilns');
        export const ping = () => change('SELECT count(*) FROM information_schema.columns');`),
    );
    const spotsOf = async (target) => (await ask.engine.run('trace', { target })).blindSpots.map(({ name }) => name);
    assert.deepEqual(await spotsOf('unknown'), ['change']);
    assert.deepEqual(await spotsOf('foreign'), ['kilns']);
    assert.deepEqual(await spotsOf('ping'), []);
    assert.deepEqual(await ask.tablesReached('ping'), []);
  });
});
