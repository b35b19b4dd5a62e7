import assert from 'node:assert/strict';
import { reviewable } from '../review/reviewing';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

const functions = (count, body = '') =>
  Array.from({ length: count }, (_, at) => `export function sweepShelf${at}() { ${body} }`).join('\n');

describe('an answer about more names than are searched for', () => {
  const box = useSandbox();
  const spotsOf = ({ blindSpots }) => blindSpots.map(({ name, count }) => `${name} ${count}`);

  it('says how many were left out, and is complete up to the limit', async () => {
    const { engine, change } = await reviewable(box, { 'many.js': functions(45) });
    change({ 'many.js': functions(2) });
    assert.deepEqual(spotsOf(await engine.run('review', {})), ['not searched 3']);
    change({ 'many.js': functions(5) });
    assert.deepEqual(spotsOf(await engine.run('review', {})), []);
  });

  it('says so of the code in which an impact ends', async () => {
    const { engine } = await reviewable(box, {
      'broom.js': 'export function takeBroom() {}',
      'many.js': `import { takeBroom } from './broom.js';\n${functions(42, 'takeBroom();')}`,
    });
    const { blindSpots } = await engine.run('impact', { target: 'takeBroom' });
    assert.deepEqual(
      blindSpots.map(({ count }) => count),
      [2],
    );
  });

  it('searches for a lost route before the functions', async () => {
    const route = "app.post('/shelves/sweep', (req, res) => res.end());";
    const { engine, change } = await reviewable(box, {
      'package.json': manifest('express'),
      'app.js': `import express from 'express';\nconst app = express();\n${route}`,
      'many.js': functions(45),
      'nightly.sh': 'run "${HOST}/shelves/sweep"',
    });
    change({ 'app.js': [route, ''], 'many.js': functions(1) });
    const { blindSpots } = await engine.run('review', {});
    assert.ok(blindSpots.some(({ path }) => path === 'nightly.sh'));
  });
});
