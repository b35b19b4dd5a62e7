import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('express', 'pg'),
  'db/1.sql': `
    CREATE TABLE pots (id int, price int, sold_at date, owner int, note text);
    CREATE FUNCTION sell_pot(note text) RETURNS void AS $$
    BEGIN
      UPDATE pots SET sold_at = now() WHERE note <> '';
    END $$ LANGUAGE plpgsql;
  `,
  'views/shop.ejs': '<h1>Pots</h1>',
  'mail.js': `
    export function send({ to, subject }) {
      console.log(to, subject);
      return { isSent: true };
    }
  `,
  'app.js': `
    import express from 'express';
    import pg from 'pg';
    import { send } from './mail.js';

    const pool = new pg.Pool();
    const ROLES = ['potter'];
    function potter(req, res, next) {
      if (!ROLES.includes(req.user.role)) return res.sendStatus(403);
      next();
    }

    const app = express();
    app.get('/pots/new', (req, res) => res.render('shop'));
    app.get('/pots/:id', async (req, res) => {
      const { rows } = await pool.query('SELECT id, price AS cost FROM pots');
      res.json(rows[0]);
    });
    app.post('/sales', potter, async (req, res) => {
      const { pot, buyer } = req.body;
      if (!pot) return res.sendStatus(400);
      await pool.query('SELECT sell_pot($1)');
      await pool.query('UPDATE pots SET price = 0 WHERE id = $1 AND owner = $2');
      const receipt = send({ to: buyer, subject: 'Sold' });
      res.json(receipt.isSent);
    });
    app.listen(3000);
  `,
  'web/shop.js': `
    export async function show(id) {
      const pot = await (await fetch('/pots/' + id)).json();
      await fetch('/pots/new');
      await fetch('/sales', { method: 'POST', body: JSON.stringify({ pot: pot.cost }) });
    }
  `,
};
const FORM = "app.get('/pots/new', (req, res) => res.render('shop'));\n";
const formLast = (parameter: string) => [
  '/pots/:id',
  `/pots/${parameter}`,
  FORM,
  '',
  'app.listen',
  `${FORM}app.listen`,
];

const BREAKS: Record<string, Edits> = {
  'error removed-field cost @ web/shop.js': { 'app.js': ['AS cost', 'AS amount'] },
  'error broken-reference sell_pot @ app.js': { 'db/2.sql': 'DROP FUNCTION sell_pot;' },
  'warning dropped-column pots.sold_at @ db/1.sql': { 'db/2.sql': 'ALTER TABLE pots DROP COLUMN sold_at;' },
  'warning dropped-column pots.prize @ app.js': { 'app.js': ['SET price', 'SET prize'] },
  'warning lost-guard POST /sales @ app.js': { 'app.js': [' AND owner = $2', ''] },
  'error lost-guard POST /sales @ app.js': { 'app.js': ['!ROLES', 'ROLES'] },
  'error broken-request GET /pots/new @ web/shop.js': { 'app.js': formLast(':id') },
  'warning missing-input buyer @ web/shop.js': { 'app.js': ['!pot)', '!pot || !buyer)'] },
  'error broken-reference send @ app.js': { 'mail.js': ['to,', 'recipient,'] },
  'error broken-reference isSent @ app.js': { 'mail.js': ['isSent', 'isDelivered'] },
  'error broken-reference views/shop.ejs @ app.js': { 'views/shop.ejs': null },
};
const HARMLESS: Record<string, Edits> = {
  'a test that is written the other way round': {
    'app.js': ['!ROLES.includes(req.user.role)', 'ROLES.includes(req.user.role) === false'],
  },
  'a parameter that takes only digits, before a word': { 'app.js': formLast(':id(\\\\d+)') },
  "a dropped column that is named like a function's parameter": { 'db/2.sql': 'ALTER TABLE pots DROP COLUMN note;' },
  'a function that is dropped to be made again': {
    'db/2.sql': 'DROP FUNCTION sell_pot; CREATE FUNCTION sell_pot() RETURNS int AS $$ SELECT 1 $$ LANGUAGE sql;',
  },
  'a key that is only given another name inside': { 'mail.js': ['{ to,', '{ to: recipient,', '(to,', '(recipient,'] },
};

describe('review of an application in plain JavaScript and SQL', () => {
  const box = useSandbox();

  it('finds each break', async () => {
    const app = await reviewable(box, FILES);
    for (const [finding, edits] of Object.entries(BREAKS)) assert.deepEqual(await app.findings(edits), [finding]);
  });

  it('passes what breaks nothing', async () => {
    const app = await reviewable(box, FILES);
    for (const [name, edits] of Object.entries(HARMLESS)) assert.deepEqual(await app.findings(edits), [], name);
  });

  it('keeps two routes apart that differ only in the name of a parameter', async () => {
    const twins =
      "app.put('/kilns/:id', potter, (req, res) => res.end());\napp.put('/kilns/:name', (req, res) => res.end());\n";
    const app = await reviewable(box, {
      ...FILES,
      'app.js': FILES['app.js'].replace('app.listen', `${twins}app.listen`),
    });
    assert.deepEqual(await app.findings({ 'mail.js': ['console.log', 'console.info'] }), []);
  });

  it('gives no all-clear when a list that a guard reads has changed', async () => {
    const app = await reviewable(box, FILES);
    app.change({ 'app.js': ["['potter']", "['potter', 'guest']"] });
    const { blindSpots } = await app.engine.run('review', {});
    assert.deepEqual(
      blindSpots.map(({ name }) => name),
      ['ROLES'],
    );
  });
});
