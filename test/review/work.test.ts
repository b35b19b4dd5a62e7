import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('express'),
  'AGENTS.md': 'Prices come from `src/prices.ts`.\n',
  'src/prices.ts': `
    export function netPrice(cents: number) {
      return cents;
    }
  `,
  'src/cart.ts': `
    import { netPrice } from './prices';

    export const total = (all: number[]) => all.reduce((sum, cents) => sum + netPrice(cents), 0);
  `,
};

const RENAME = { 'src/prices.ts': ['netPrice', 'priceBeforeTax'] };

describe('review of work', () => {
  const box = useSandbox();

  it('gives its findings to reflect and to the completion of a task', async () => {
    const { engine, change } = await reviewable(box, FILES);
    await engine.run('start', { goal: 'Name prices better' });
    change(RENAME);

    const { items } = await engine.run('reflect', {});
    const { answer, details } = items.find(({ id }) => id === 'callers-updated');
    assert.equal(answer, false);
    assert.match(details[0], /^src\/cart\.ts:1 netPrice of src\/prices\.ts is now priceBeforeTax/);

    const { status, findings } = await engine.run('task.complete', {});
    assert.equal(status, 'completed');
    assert.deepEqual(
      findings.map(({ rule }) => rule),
      ['broken-reference'],
    );
  });

  it('warns of knowledge and instructions that this change outdates', async () => {
    const app = await reviewable(box, FILES);
    await app.engine.run('knowledge.add', { claim: 'A net price is not rounded.', evidence: ['netPrice'] });
    const found = await app.findings({
      'src/prices.ts': null,
      'src/cart.ts': 'export const total = () => 0;\n',
    });
    assert.deepEqual(
      found.map((it) => it.split(' ')[1]),
      ['stale-knowledge', 'dead-reference'],
    );
  });

  it('does not take a file that was only saved again for a change', async () => {
    const { engine, root } = await reviewable(box, FILES);
    await engine.run('scope.declare', { targets: ['src/cart.ts'] });
    fs.utimesSync(join(root, 'src/prices.ts'), new Date(2001, 0), new Date(2001, 0));
    assert.deepEqual((await engine.run('review', {})).items, []);
  });

  it('gives no all-clear for code that it does not link', async () => {
    const { engine, change } = await reviewable(box, FILES);
    change({ 'worker/main.go': 'package main\n\nfunc main() {}\n' });
    const { complete, blindSpots } = await engine.run('review', {});
    assert.equal(complete, false);
    assert.deepEqual(
      blindSpots.map(({ kind, name }) => `${kind} ${name}`),
      ['language go'],
    );
  });
});
