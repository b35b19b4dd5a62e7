import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Engine } from '../../server/src/engine/engine';
import { windowOf } from '../../server/src/memory/filters';
import { useSandbox } from '../tools/sandbox';
import { claudeLog, shopWithLogs } from './logs';

describe('filters of memory', function () {
  this.timeout(30_000);
  const box = useSandbox();

  it('finds a file however its path is written', async () => {
    const { root, imported } = await shopWithLogs(box, (root) => ({
      '.claude/projects/p/a.jsonl': claudeLog(root, ['Look at src/cart.ts.']),
    }));
    await imported();
    const engine = await Engine.open(join(root, 'src'));
    const found = async (file: string) => (await engine.run('memory.steer', { file })).total;
    const absolute = join(root, 'src', 'cart.ts');
    for (const file of ['cart.ts', 'src/', 'src\\cart.ts', './cart.ts', '../src/cart.ts', '.', root, absolute])
      assert.equal(await found(file), 1, file);
    for (const file of ['art.ts', '../cart.ts', join(root, 'sr'), box.path('src', 'cart.ts')])
      assert.equal(await found(file), 0, file);
  });

  it('reads a time without a zone as UTC', () => {
    const zone = process.env.TZ;
    process.env.TZ = 'Asia/Tokyo';
    try {
      assert.deepEqual(windowOf({ since: '2026-01-05 10:00', until: '2026-01-05T13:00+02:00' }), {
        since: '2026-01-05T10:00:00.000Z',
        until: '2026-01-05T11:00:00.000Z',
      });
    } finally {
      if (zone === undefined) delete process.env.TZ;
      else process.env.TZ = zone;
    }
  });
});
