import assert from 'node:assert/strict';
import { commitAll, useSandbox, writeFiles } from '../tools/sandbox';
import { benchmarkRetrieval } from './retrieval';

describe('the retrieval benchmark', () => {
  const box = useSandbox();

  it('scores tasks from the history, which the engine does not see', async () => {
    const root = box.gitProject({ 'tax.ts': 'export const taxRate = 1;\n', 'cart.ts': 'export const cart = 1;\n' });
    await assert.rejects(benchmarkRetrieval(root), /no commit that can serve/);
    writeFiles(root, { 'tax.ts': 'export const taxRate = 2;\n' });
    commitAll(root, 'fix: raise the tax rate (#4)');
    writeFiles(root, { 'cart.ts': 'export const cart = 2; // zebra crossing\n' });
    commitAll(root, 'Paint the zebra crossing');
    assert.deepEqual(await benchmarkRetrieval(root), {
      tasks: 2,
      recallAt5: 0.5,
      recallAt10: 0.5,
      meanReciprocalRank: 0.5,
    });
  });
});
