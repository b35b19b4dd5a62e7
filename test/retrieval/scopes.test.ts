import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { ProjectHandle } from '../../server/src/engine/library';
import { useSandbox } from '../tools/sandbox';
import { openShop } from './shop';

const PAGE = 'src/app/(shop)/[id]/page.ts';
const OTHER = 'src/app/d/page.ts';

describe('the scopes of a query', () => {
  const box = useSandbox('suite');
  let shop: ProjectHandle;
  const code = 'export function showVoucher() {}\n';
  before(async () => void (shop = await openShop(box, { [PAGE]: code, [OTHER]: code })));
  const found = async (...scopes) =>
    (await shop.query({ task: 'showVoucher', scopes })).items.map(({ path }) => path).sort();

  it('take a path however it is written', async () => {
    for (const scope of [
      PAGE,
      'src/app/(shop)/[id]',
      './src/app/(shop)/[id]/**',
      '[id]',
      String.raw`src\app\(shop)\[id]`,
      String.raw`src/app/*/\[id\]`,
      join(shop.root, 'src/app/(shop)/[id]'),
    ]) {
      assert.deepEqual(await found(scope), [PAGE], scope);
    }
    for (const scope of ['.', './', shop.root, '/src']) assert.deepEqual(await found(scope), [PAGE, OTHER], scope);
    assert.deepEqual(await found('src/app/[a-f]'), [OTHER]);
  });

  it('leave out what follows an exclamation mark', async () => {
    assert.deepEqual(await found('!src/app/d'), [PAGE]);
    assert.deepEqual(await found('src', '!src/app/d'), [PAGE]);
  });

  it('are refused when they hold no file', async () => {
    await assert.rejects(found('scr/app'), /No indexed file lies in scr\/app/);
  });
});
