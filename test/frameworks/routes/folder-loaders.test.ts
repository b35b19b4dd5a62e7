import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';
import { applyEdits } from '../../review/reviewing';

const routerOf = (path: string) => `module.exports = require('express').Router().get('${path}', (req, res) => {});`;

const LOADERS = {
  'by a path from where it is started': `
    fs.readdirSync('./src/routes').map((file) => app.use('/' + file.split('.')[0], require('./routes/' + file)));
  `,
  'by its own folder': `
    for (const file of fs.readdirSync(path.join(__dirname, 'routes')))
      app.use(\`/\${path.basename(file, '.js')}\`, require(path.join(__dirname, 'routes', file)));
  `,
  'by a pattern': `
    require('glob').sync('src/routes/*.js').forEach((file) => app.use('/' + path.parse(file).name, require(file)));
  `,
};

describe('routers that are loaded from a listing of their folder', () => {
  const box = useSandbox();

  for (const [name, loader] of Object.entries(LOADERS))
    it(`are mounted ${name}, also those that are added later`, async () => {
      const { engine, entries } = await questionsAbout(box, {
        'package.json': manifest('express', 'glob'),
        'src/app.js': `const app = require('express')(), fs = require('fs'), path = require('path');${loader}`,
        'src/routes/pots.js': routerOf('/:id'),
        'src/routes/pots.test.js': '',
      });
      assert.deepEqual(await entries(), ['GET /pots/{id}']);
      applyEdits(engine.project.root, { 'src/routes/tubs.js': routerOf('/') });
      assert.deepEqual(await entries(), ['GET /pots/{id}', 'GET /tubs']);
    });
});
