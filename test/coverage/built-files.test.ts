import assert from 'node:assert/strict';
import { indexed } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe('built files that are skipped', () => {
  const box = useSandbox();

  it('are one blind spot for each folder', async () => {
    const minified = 'var a=1;'.repeat(4000);
    const engine = await indexed(box, {
      'main.js': 'export const main = 1;\n',
      'static/admin/a.js': minified,
      'static/shop/a.js': minified,
      'static/shop/b.js': minified,
      'static/shop/c.js': minified,
    });
    const { items } = await engine.run('coverage', {});
    assert.deepEqual(items.map(({ path, count }) => `${path} ${count}`).sort(), [
      'static/admin/a.js 1',
      'static/shop/a.js 3',
    ]);
  });
});
