import assert from 'node:assert/strict';
import { openProject } from '../../server/src/engine/library';
import { useSandbox } from '../tools/sandbox';

const CART = `import { round } from './money';
export class Cart {
  total(cents: number) {
    return round(cents);
  }
}
`;

describe("the editor's operations", () => {
  const sandbox = useSandbox('suite');
  const cart = { repo: 'root', path: 'src/cart.ts' };
  let project;

  before(async () => {
    const money = `export function round(cents: number) {\n  return connect('postgres://shop:s3cr3tPassw0rd@db/shop', cents);\n}\n`;
    project = await openProject(sandbox.project({ 'a.md': '', 'src/cart.ts': CART, 'src/money.ts': money }));
    await project.init({ instructions: false });
  });

  it('lists folders before files, and then symbols by their parent', async () => {
    const names = async (input) => (await project.code(input)).items.map(({ name, size }) => `${name} ${size}`);
    assert.deepEqual(await names({ repo: 'root' }), ['src 2', 'a.md 0']);
    assert.deepEqual(await names(cart), ['Cart 1']);
    assert.deepEqual(await names({ ...cart, symbol: 'Cart' }), ['total 0']);
  });

  it('locates the callee under the cursor, else the innermost symbol, else the file', async () => {
    const at = async (line, word) => (await project.locate({ ...cart, line, word })).id;
    assert.equal(await at(4, 'round'), 'root:src/money.ts#round');
    assert.equal(await at(4, 'cents'), 'root:src/cart.ts#Cart.total');
    assert.equal(await at(7, undefined), 'root:src/cart.ts');
    await assert.rejects(project.locate({ repo: 'root', path: 'gone.ts', line: 1 }), { code: 'not-found' });
  });

  it('gives a model source without its secrets', async () => {
    const text = JSON.stringify(await project.excerpts({ task: 'round money' }));
    assert.match(text, /postgres:\/\/shop/);
    assert.doesNotMatch(text, /s3cr3t/);
  });
});
