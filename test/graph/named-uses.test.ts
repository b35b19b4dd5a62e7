import assert from 'node:assert/strict';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('a name that is used without being called', () => {
  const box = useSandbox();

  it('has as a caller the method that calls its static namesake', async () => {
    const { callers } = await questionsAbout(box, {
      'pot.ts': `
        export class Pot {
          fill() {
            return Pot.fill(this);
          }
          static fill(pot: Pot) {}
        }
      `,
    });
    assert.deepEqual(await callers('Pot.fill'), ['pot.ts:3']);
  });

  it('is followed through the object that CommonJS exports', async () => {
    const { callers } = await questionsAbout(box, {
      'limits.js': 'const MAX_POTS = 3;\nmodule.exports = { MAX_POTS };',
      'shed.js': "const limits = require('./limits');\nexports.isFull = (pots) => pots >= limits.MAX_POTS;",
      'shop.js': "const { MAX_POTS } = require('./limits');\nexports.room = () => MAX_POTS;",
    });
    assert.deepEqual(await callers('MAX_POTS'), ['limits.js:2', 'shed.js:2', 'shop.js:2']);
  });

  it("is among a class's callers, after those that make one", async () => {
    const { engine } = await questionsAbout(box, {
      'pot.ts': 'export class Pot { static empty() {} }',
      'shed.ts': `
        import { Pot } from './pot';
        import * as pots from './pot';

        export const clear = () => Pot.empty();
        export const isPot = (thing: unknown) => thing instanceof Pot;
        export class Tub extends Pot {}
        export function water(pot: pots.Pot) {}
        export type Filler = (pot: Pot) => void;
        export type Part = keyof Pot;
        export const make = () => new Pot();
      `,
    });
    const { items } = await engine.run('callers', { target: 'Pot' });
    assert.deepEqual(
      items.map(({ name }) => name),
      ['make', 'clear', 'isPot', 'Tub', 'water', 'Filler', 'Part'],
    );
  });

  it("is found in Python's annotations, dotted paths and local imports", async () => {
    const { callers } = await questionsAbout(box, {
      'shop/__init__.py': '',
      'shop/schemas.py': `
        class Order:
            LIMIT = 3
      `,
      'views.py': `
        import shop.schemas
        from shop import schemas
        from shop.schemas import Order

        def plain(order: Order): ...
        def quoted() -> "list[Order]": ...
        def dotted(order: schemas.Order | None): ...
        def deep():
            return shop.schemas.Order.LIMIT
        def local():
            from shop.schemas import Order as Late
            return Late.LIMIT
        def many(*orders: Order): ...
      `,
    });
    assert.deepEqual(await callers('Order'), [
      'views.py:12',
      'views.py:13',
      'views.py:5',
      'views.py:6',
      'views.py:7',
      'views.py:9',
    ]);
  });
});
