import assert from 'node:assert/strict';
import { indexed } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

/** A comment `→ A, B?` lists all that its line calls, `?` marking an inferred edge; `→ nothing` expects no edge. */
async function assertCalls(box, files: Record<string, string>, precise = false) {
  const { items } = await (await indexed(box, files)).run('export', { precise });
  let checked = 0;
  for (const [path, text] of Object.entries(files)) {
    text.split('\n').forEach((source, at) => {
      const expected = /→ (.*)$/.exec(source)?.[1];
      if (!expected) return;
      const found = items
        .filter((it: any) => it.type === 'edge' && it.kind === 'calls' && it.path === path && it.line === at + 1)
        .map((it: any) => it.to.slice(it.to.indexOf('#') + 1) + (it.certainty === 'inferred' ? '?' : ''));
      assert.deepEqual(
        found.sort(),
        expected === 'nothing' ? [] : expected.split(', ').sort(),
        `${path}: ${source.trim()}`,
      );
      checked++;
    });
  }
  assert.ok(checked > 0);
}

describe('calls', () => {
  const box = useSandbox();

  it('follows aliases, barrels, require and import()', () =>
    assertCalls(box, {
      'tsconfig.base.json': '{ // paths\n"compilerOptions": { "paths": { "@lib/*": ["./lib/*"] }, } }',
      'lib/price.ts': 'export function total() {}\nexport default function round() {}',
      'lib/index.ts': "export * from './ring';\nexport { default as nearest } from './price.js';",
      'lib/ring.ts': "export * from './index';\nexport * from './price';",
      'lib/old.cjs': 'function tax() {}\nmodule.exports = { tax, fee() {} };\nmodule.exports.tip = () => {};',
      'lib/whole.js': 'module.exports = exports = function whole() {};',
      'lib/merged.js': 'function cut() {}\nObject.assign(exports, { cut, join() {} });',
      'app.ts': `import { total as sum, nearest } from '@lib/index';
        import * as lib from './lib';
        const { tax, fee } = require('./lib/old.cjs');
        sum(); // → total
        nearest(); // → round
        lib.total(); // → total
        tax(); // → tax
        require('./lib/merged').cut(); // → cut
        require('./lib/merged').join(); // → join
        require('./lib/whole')(); // → whole
        fee(); // → fee
        require('./lib/old.cjs').tip(); // → tip
        import('./lib/price').then((m) => m.total()); // → total`,
    }));

  it('follows rootDirs, moduleSuffixes, and a variable that stands for the exports', () =>
    assertCalls(box, {
      'tsconfig.json': '{ "compilerOptions": { "rootDirs": ["src", "made"], "moduleSuffixes": [".ios", ""] } }',
      'made/texts.ts': 'export function greet() {}',
      'src/button.ts': 'export default function plain() {}',
      'src/button.ios.ts': 'export default function rounded() {}',
      'src/server.js': 'var app = exports = module.exports = {};\napp.start = function () {};',
      'src/app.ts': `import { greet } from './texts';
        import button from './button';
        greet(); // → greet
        button(); // → rounded
        require('./server').start(); // → app.start`,
    }));

  it('resolves workspace packages to their source', () =>
    assertCalls(box, {
      'package.json': '{ "workspaces": ["packages/*"] }',
      'packages/money/package.json':
        '{ "name": "@shop/money", "exports": { ".": "./dist/index.js", "./tax": { "import": "./dist/esm/tax.js" } } }',
      'packages/money/src/index.ts': 'export const cents = () => 1;',
      'packages/money/src/tax.ts': 'export const vat = () => 1;',
      'packages/web/main.ts': `import { cents } from '@shop/money';
        import { vat } from '@shop/money/tax';
        cents(vat()); // → cents, vat`,
    }));

  it('knows receivers by fields, return types, generics and inject()', () =>
    assertCalls(box, {
      'a.ts': `import { inject } from '@angular/core';
        class Order { pay() {} }
        class Store<T> { items = new Map<string, T>(); all(): T[] { return []; } find(id: string) { return this.items.get(id); } }
        class Orders extends Store<Order> {}
        function open(): Promise<{ orders: Orders }> { throw 1; }
        class Page {
          private injected = inject(Orders);
          constructor(private orders: Orders) {}
          async show({ order }: { order?: Order }) {
            this.orders.find('a')?.pay(); // → Store.find, Order.pay
            this.injected.all().forEach((it) => it.pay()); // → Store.all, Order.pay
            const { orders } = await open(); // → open
            for (const each of orders.all()) each.pay(); // → Store.all, Order.pay
            order!.pay(); // → Order.pay
            return new Order(); // → Order
          }
        }`,
    }));

  it('draws no edge from a name alone', () =>
    assertCalls(box, {
      'a.ts': `import { PrismaClient } from '@prisma/client';
        export class Users { get() {} update() {} }
        export function save() {}
        export function run(anything, save) {
          new Map().get(1); // → nothing
          new PrismaClient().user.update({}); // → nothing
          anything.update(); // → nothing
          save(); // → nothing
        }`,
    }));

  it('reaches implementations as inferred', () =>
    assertCalls(box, {
      'a.ts': `interface Mailer { send(): void }
        class Smtp implements Mailer { send() {} }
        class Loud extends Smtp {
          send() {
            super.send(); // → Smtp.send
          }
        }
        const silent: Mailer = { send() {} };
        export function notify(mailer: Mailer) {
          mailer.send(); // → Mailer.send, Smtp.send?, Loud.send?, silent.send?
          new Smtp().send(); // → Smtp, Smtp.send
        }`,
    }));

  it('sees through wrappers of components', () =>
    assertCalls(box, {
      'row.tsx': "import { memo } from 'react';\nfunction Row() { return null; }\nexport default memo(Row);",
      'list.tsx': `import { lazy } from 'react';
        import Item from './row';
        const Later = lazy(() => import('./row'));
        export const List = () => <ul>
          <Item /> {/* */ 0 // → Row
          }<Later /> {0 // → Later, Row
          }</ul>;`,
    }));

  it('reads the scripts of Vue and Svelte files on their own lines', () =>
    assertCalls(box, {
      'price.ts': 'export function total() {}',
      'Cart.vue': `<template><p>total()</p></template>\n<script setup lang="ts" generic="T extends A<B>">\nimport { total } from './price';\ntotal(); // → total\n</script>`,
      'Cart.svelte': `<!-- <script>x</script> -->\n<script>\nimport { total } from './price';\ntotal(); // → total\n</script>`,
    }));

  it('links Python through packages, relative imports and src layouts', () =>
    assertCalls(box, {
      'pyproject.toml': '[project]\nname = "shop"',
      'src/shop/__init__.py': 'from .cart import Cart',
      'src/shop/cart.py':
        'class Base:\n    def total(self): ...\nclass Cart(Base):\n    def pay(self):\n        self.total()  # → Base.total',
      'src/shop/tax.py': 'def vat(): ...',
      'tools/run.py':
        'from shop import Cart, tax\nimport shop.tax\nCart().pay()  # → Cart, Cart.pay\ntax.vat()  # → vat\nshop.tax.vat()  # → vat\n{}.pay()  # → nothing',
    }));

  const generic = (expected: string) => ({
    'a.ts': `class Order { pay() {} }
      type First<T> = T extends [infer Head] ? Head : never;
      export function run(order: First<[Order]>) {
        order.pay(); // → ${expected}
      }`,
  });

  it('leaves to the type checker what it cannot settle, and says so', async () => {
    await assertCalls(box, generic('nothing'));
    const engine = await indexed(box, generic('Order.pay'));
    assert.deepEqual(
      (await engine.run('callers', { target: 'Order.pay' })).unresolved.items.map(({ line }) => line),
      [4],
    );
    await assertCalls(box, generic('Order.pay'), true);
    const after = await engine.run('callers', { target: 'Order.pay' });
    assert.deepEqual([after.items.length, after.unresolved.count], [1, 0]);
  }).timeout(120_000);
});
