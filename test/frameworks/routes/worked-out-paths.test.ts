import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';
import { indexedAsWritten } from '../../tools/spellings';

const ROUTER = `
  const router = require('express').Router();

  router.get('/', (req, res) => res.end());
  module.exports = router;
`;

async function routesLoadedBy(box, loader) {
  const engine = await indexedAsWritten(box, {
    'package.json': manifest('express'),
    'routes/seedBeds.js': ROUTER,
    'routes/draft.js': ROUTER,
    'app.js': `
      const fs = require('fs');
      const app = require('express')();

      const files = fs.readdirSync(__dirname + '/routes');
      ${loader}
      app.listen(3000);
    `,
  });
  const { items } = await engine.run('routes', {});
  return items.filter(({ certainty }) => certainty === 'static').map(({ pattern }) => pattern);
}

const mountedAt = (name) => `files.forEach((file) => app.use('/' + ${name}, require('./routes/' + file)));`;

describe("a path that is worked out from a file's name", () => {
  const box = useSandbox();

  for (const name of [
    String.raw`file.replace(/\.[^.]+$/, '')`,
    'file.slice(0, -3)',
    "file.substr(0, file.indexOf('.'))",
    "file.split('.').slice(0, -1).join('.')",
    "file.split('.').shift()",
  ])
    it(`loses its extension by ${name}`, async () =>
      assert.deepEqual(await routesLoadedBy(box, mountedAt(name)), ['/draft', '/seedBeds']));

  it('takes what a function puts for each match', async () => {
    const name = "file.slice(0, -3).replace(/[A-Z]/g, (letter) => '-' + letter.toLowerCase())";
    assert.deepEqual(await routesLoadedBy(box, mountedAt(name)), ['/draft', '/seed-beds']);
  });

  it('does not run a pattern that may backtrack without end', async () => {
    const name = String.raw`file.slice(0, -3).replace(/(\w+)+$/, 'ran')`;
    assert.deepEqual(await routesLoadedBy(box, mountedAt(name)), ['/draft', '/seedBeds']);
  });

  it('leaves out the files that a filter or a test passes over', async () => {
    const mount = "app.use('/' + file.slice(0, -3), require('./routes/' + file));";
    for (const loader of [
      `files.filter((file) => file !== 'draft.js').forEach((file) => { ${mount} });`,
      `files.forEach((file) => { if (file === 'draft.js') return; ${mount} });`,
      `for (const file of files) { if (!file.startsWith('draft')) ${mount} }`,
    ])
      assert.deepEqual(await routesLoadedBy(box, loader), ['/seedBeds'], loader);
  });
});
