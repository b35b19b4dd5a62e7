import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

const SIGNED_IN = 'if (req.session.userId) {\n    next();\n  } else {\n    res.redirect("/");\n  }';
const IS_ADMIN = 'if (req.user && req.user.isAdmin) {\n    next();\n  } else {\n    res.sendStatus(403);\n  }';

const FILES = {
  'package.json': manifest('express', 'mongoose', 'axios', '@reduxjs/toolkit'),
  'checks.js': `exports.requireLogin = (req, res, next) => {\n  ${SIGNED_IN}\n};\nexports.admin = (req, res, next) => {\n  ${IS_ADMIN}\n};\n`,
  'seed.js': `
    const { model, Schema } = require('mongoose');

    module.exports = model('Seed', new Schema({ name: String, isRare: Boolean, sown: Number }));
  `,
  'seeds.js': `
    const catching = require('express-async-handler');
    const Seed = require('./seed');

    const list = catching(async (req, res) => res.json(await Seed.find().sort('name')));
    const count = async (req, res) => res.json({ total: 1, packets: 2 });
    const show = async (req, res) => {
      const seed = await Seed.findById(req.params.id);
      res.render('seed', { seed, hasBadge: seed.isRare });
    };
    const sow = async (req, res) => {
      const { bed } = req.body;
      if (!bed) throw new Error('Name a bed');
      const seed = await Seed.findById(req.params.id);
      seed.sown = 1;
      res.json(await seed.save());
    };

    module.exports = { list, count, show, sow };
  `,
  'app.js': `
    const app = require('express')();
    const { admin, requireLogin } = require('./checks');
    const { list, count, show, sow } = require('./seeds');
    require('./audit');

    app.get('/api/seeds', list);
    app.get('/api/count', admin, count);
    app.get('/seeds/:id', show);
    app.post('/api/seeds/:id', requireLogin, sow);
  `,
  'audit.js': "require('node-cron').schedule('0 3 * * *', function sweep() {});",
  'views/seed.ejs': "<%- include('parts/menu') %>\n<% if (hasBadge) { %>Rare<% } %>",
  'views/parts/menu.ejs': '<nav></nav>',
  'web/slice.js': `
    import { createAsyncThunk, createSlice } from '@reduxjs/toolkit';
    import axios from 'axios';

    export const loadCount = createAsyncThunk('count', async () => (await axios.get('/api/count')).data);
    export const sow = (id) => axios.post('/api/seeds/' + id, { bed: 4 });
    export const names = async () => (await axios.get('/api/seeds')).data.map((seed) => seed.name);
    export const packetsOf = (state) => state.figures.packets;

    export default createSlice({
      extraReducers(builder) {
        builder.addCase(loadCount.fulfilled, (state, action) => {
          state.total = action.payload.total;
          state.figures = action.payload;
        });
      },
    });
  `,
};

const CASES: [name: string, edits: Edits, ...findings: string[]][] = [
  [
    'a field that a spread may bring',
    { 'seed.js': [' isRare: Boolean,', "\n...require('rarity'),\n"] },
    'warning dropped-column seeds.isRare @ seeds.js',
  ],
  ["nothing in a view that became its folder's index", { 'views/seed.ejs': null, 'views/seed/index.ejs': 'A seed' }],
  [
    'a guard that has lost its body',
    { 'checks.js': [SIGNED_IN, 'next();'] },
    'error lost-guard POST /api/seeds/{id} @ app.js',
  ],
  [
    'a guard that is turned over',
    { 'checks.js': ['(req.session', '(!req.session'] },
    'error lost-guard POST /api/seeds/{id} @ app.js',
  ],
  [
    'nothing in a guard that leaves early',
    { 'checks.js': [IS_ADMIN, 'if (!req.user?.isAdmin) return res.sendStatus(403);\n  next();'] },
  ],
  [
    "a document's field that is still read",
    { 'seed.js': [' isRare: Boolean,', ''] },
    'error dropped-column seeds.isRare @ seeds.js',
  ],
  [
    "a document's field that is still set",
    { 'seed.js': [', sown: Number', ''] },
    'error dropped-column seeds.sown @ seeds.js',
  ],
  ['a field that a reducer reads', { 'seeds.js': ['total:', 'sum:'] }, 'error removed-field total @ web/slice.js'],
  [
    'a list that became an object',
    { 'seeds.js': ["(await Seed.find().sort('name'))", '({ rows: await Seed.find() })'] },
    'error removed-field map @ web/slice.js',
  ],
  [
    'an input that is demanded by an error',
    { 'seeds.js': ['{ bed }', '{ bed, depth }', '(!bed)', '(!bed || !depth)'] },
    'warning missing-input depth @ web/slice.js',
  ],
  [
    'a wrapped handler that is not exported',
    { 'seeds.js': ['{ list, count', '{ count'] },
    'error broken-reference list @ app.js',
  ],
  [
    'a part of a view that is gone',
    { 'views/parts/menu.ejs': null },
    'error broken-reference views/parts/menu.ejs @ views/seed.ejs',
  ],
  [
    'a variable that a view is not given',
    { 'seeds.js': ['hasBadge:', 'isRare:'] },
    'warning broken-reference hasBadge @ views/seed.ejs',
  ],
];

describe('a review of an application of Express and Mongoose', () => {
  const box = useSandbox();

  for (const [name, edits, ...findings] of CASES)
    it(`finds ${name}`, async () => assert.deepEqual(await (await reviewable(box, FILES)).findings(edits), findings));

  it('finds a file that was only imported for what it registers', async () => {
    const [finding] = await (await reviewable(box, FILES)).findings({ 'app.js': ["require('./audit');", ''] });
    assert.match(finding, /^warning orphan-job .* @ audit.js$/);
  });

  it("follows a field into a slice's state", async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'seeds.js': ['packets:', 'bags:'] }), [
      'error removed-field packets @ web/slice.js',
    ]);
  });

  it('gives no all-clear for a field that is spelled past a store', async () => {
    const slice = FILES['web/slice.js'].replace('(state) => state.figures.packets', '(figures) => figures.packets');
    const app = await reviewable(box, { ...FILES, 'web/slice.js': slice });
    app.change({ 'seeds.js': ['packets:', 'bags:'] });
    const { items, blindSpots } = await app.engine.run('review', {});
    assert.deepEqual([items, blindSpots.map(({ name, path }) => `${name} ${path}`)], [[], ['packets web/slice.js']]);
  });
});
