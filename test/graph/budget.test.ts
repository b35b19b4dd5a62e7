import assert from 'node:assert/strict';
import { indexed, manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');

const SERVER = `
import express from 'express';
import { step0 } from './steps';

const app = express();
const prefixed = (path) => '/api' + path;

step0(1).run();
app.get(prefixed('/orders'), () => {});
`;

describe("the evaluator's budget", () => {
  const box = useSandbox();

  it('is not spent by an object that spreads the result of its own function', async () => {
    const steps = `
      export function step0(error) {
        if (error.cause) return { ...step0(error.cause), isNested: true };
        if (error.inner) return { ...step0(error.inner), isWrapped: true };
        return { message: error.message };
      }
    `;
    const engine = await indexed(box, { 'package.json': manifest('express'), 'steps.js': steps, 'server.js': SERVER });
    assert.deepEqual((await engine.run('status', {})).skipped, []);
    assert.equal((await engine.run('routes', {})).items[0].pattern, '/api/orders');
  });

  it('is not spent by functions that call each other in many ways', async () => {
    const step = (at) => {
      const returns = lines(8, (other) => `  if (pick(value)) return step${(at + other + 1) % 12}([value]);`);
      return `export function step${at}(value) {\n${returns}\n}`;
    };
    const engine = await indexed(box, {
      'package.json': manifest('express'),
      'steps.js': lines(12, step),
      'server.js': SERVER,
    });
    assert.deepEqual((await engine.index()).skipped(), []);
    assert.equal((await engine.run('routes', {})).items[0]?.pattern, '/api/orders');
  });

  it('records a file that spends it, and keeps what was found there', async () => {
    const engine = await indexed(box, {
      'grid.js': `
const cells = [${lines(200, (at) => `'c${at}',`)}];

function paint() {}

paint();
for (const row of cells) {
  for (const column of cells) {
    for (const layer of cells) draw(row, column, layer, row + column + layer).at(row, column);
  }
}
`,
    });
    const [skipped] = (await engine.index()).skipped();
    assert.equal(skipped?.path, 'grid.js');
    assert.match(skipped.reason, /too many steps/);
    assert.equal((await engine.run('callers', { target: 'paint' })).total, 1);
  });
});
