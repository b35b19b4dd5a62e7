import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a review of many entries', () => {
  const box = useSandbox();

  it('gathers warnings that are alike, and keeps each error', async () => {
    const routes = Array.from({ length: 12 }, (_, at) => `app.get('/beds/${at}', (req, res) => res.end());`);
    const { engine, change } = await reviewable(box, {
      'package.json': manifest('express'),
      'app.js': `
        const app = require('express')();
        const signedIn = (req, res, next) => (req.user ? next() : res.sendStatus(401));
        app.use(signedIn);
        ${routes.join('\n')}
      `,
    });

    change({ 'app.js': null });
    const [gone, ...others] = (await engine.run('review', {})).items;
    assert.match(gone.message, /^GET \/beds\/0, like 11 more entries, is gone\./);
    assert.deepEqual([gone.affected.length, others], [12, []]);

    change({ 'app.js': ['app.use(signedIn);', ''] });
    assert.equal((await engine.run('review', {})).items.length, 12);
  });

  it('takes an empty list beside an unknown one for no loss of fields', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('express'),
      'app.js': `
        function seeds({ isOpen, stock, isRaw }) {
          if (!isOpen) return [];
          if (isRaw) return stock;
          return stock.map((seed) => ({ name: seed.name }));
        }
        require('express')().get('/seeds', (req, res) => res.json(seeds(req.shop)));
      `,
      'page.js': `
        export const names = async () => (await (await fetch('/seeds')).json()).map((seed) => seed.name);
      `,
    });
    assert.deepEqual(await findings({ 'app.js': ['stock.map((seed) => ({ name: seed.name }))', 'stock'] }), []);
  });
});
