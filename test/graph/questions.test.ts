import assert from 'node:assert/strict';
import { initialized, manifest } from '../tools/indexed';
import { useSandbox, writeFiles } from '../tools/sandbox';

const ORDERS = `import { PrismaClient } from '@prisma/client';
const db = new PrismaClient();
export const PAGE_SIZE = 20;
export function listOrders() { return db.order.findMany({ take: PAGE_SIZE }); }
export function saveOrder() { return db.order.create({ data: {} }); }
`;

describe('questions', () => {
  const box = useSandbox();
  let engine;
  let api: string;

  beforeEach(async () => {
    api = box.gitProject(
      {
        'package.json': manifest('express', '@prisma/client'),
        'schema.prisma': 'model Order {\n  id Int @id\n  @@map("orders")\n}',
        'orders.ts': ORDERS,
        'index.ts': "export * from './orders';",
        'app.ts': `import express from 'express';
        import {
          listOrders,
          saveOrder,
        } from './index';
        const app = express();
        app.get('/orders', () => listOrders());
        app.post('/orders', () => saveOrder());`,
        'orders.test.ts': "import { saveOrder } from './orders';\nit('saves', () => saveOrder());",
      },
      'shop/api',
    );
    box.gitProject(
      {
        'package.json': manifest('next').replace('shop', 'web'),
        'app/buy/page.tsx': "import { Buy } from '../../buy';\nexport default function Page() { return <Buy />; }",
        'buy.tsx':
          "export function Buy() {\n  return <button onClick={() => fetch('/orders', { method: 'POST' })} />;\n}\nexport function saveOrder() {}",
      },
      'shop/web',
    );
    engine = await initialized(box.path('shop'));
  });

  const places = (items) => items.map(({ repo, path, line }) => `${repo}:${path}:${line}`);
  const chains = ({ items }) =>
    items.map(({ access, steps }) => `${access}: ${steps.map(({ name }) => name).join(' > ')}`);
  const WRITE = 'write: Buy > POST /orders > app.post(/orders) > saveOrder > orders';

  it('finds a target however its accents are composed', async () => {
    writeFiles(api, { 'cafe\u0301.ts': 'export function brew() {}', 'th\u00e9.ts': 'export function steep() {}' });
    for (const [target, name] of [
      ['caf\u00e9.ts#brew', 'brew'],
      ['the\u0301.ts#steep', 'steep'],
    ]) {
      assert.equal((await engine.run('show', { target })).node.name, name);
    }
  });

  it('traces a component to a table across repositories, from any point', async () => {
    assert.deepEqual(chains(await engine.run('trace', { target: 'table:orders' })), [
      WRITE,
      'read: GET /orders > app.get(/orders) > listOrders > orders',
    ]);
    for (const target of ['Buy', 'POST /orders', 'orders.ts#saveOrder', 'api/orders.ts:5']) {
      assert.deepEqual(chains(await engine.run('trace', { target })), [WRITE], target);
    }
    assert.match((await engine.run('trace', { target: 'Buy', mermaid: true })).mermaid, /n\d ==>\|writes\| n\d/);
  });

  it('takes a table by its bare name, where no code has that', async () => {
    const asked = async (target) => chains(await engine.run('trace', { target }));
    assert.deepEqual(await asked('orders'), await asked('table:orders'));
  });

  it("gives a route's callers, and lists the candidates of an ambiguous name", async () => {
    assert.deepEqual(places((await engine.run('callers', { target: 'POST /orders' })).items), ['web:buy.tsx:2']);
    await assert.rejects(
      engine.run('callers', { target: 'saveOrder' }),
      /api:orders.ts#saveOrder\n {2}web:buy.tsx#saveOrder/,
    );
    await assert.rejects(engine.run('show', { target: 'nowhere' }), /Nothing in the index/);
  });

  it('ends an impact in routes, screens and tests, and stops at a depth', async () => {
    const all = await engine.run('impact', { target: 'orders.ts#saveOrder' });
    assert.deepEqual(
      [all.routes, all.screens, all.tests].map((list) => list.map(({ name }) => name)),
      [['POST /orders'], ['/buy'], ['orders.test.ts']],
    );
    const near = await engine.run('impact', { target: 'orders.ts#saveOrder', depth: 1 });
    assert.deepEqual([places(near.items), near.cutByDepth], [['api:app.ts:8', 'api:orders.test.ts:2'], true]);
    assert.deepEqual(
      (await engine.run('impact', { target: 'PAGE_SIZE' })).routes.map(({ name }) => name),
      ['GET /orders'],
    );
  });

  it('takes the current changes, of which layout is none', async () => {
    const reached = async (text: string) => {
      writeFiles(api, { 'orders.ts': text });
      return (await engine.run('impact', { diff: true })).routes.map(({ name }) => name);
    };
    assert.deepEqual(await reached(`// moved\n${ORDERS.replaceAll('; ', ';\n')}`), []);
    assert.deepEqual(await reached(ORDERS.replace('data: {}', 'data: { id: 1 }')), ['POST /orders']);
    assert.deepEqual(await reached(ORDERS.replace(/.*listOrders.*/, '')), ['GET /orders']);
    await assert.rejects(engine.run('impact', { diff: 'no-such-branch' }), /has a commit "no-such-branch"/);
  });

  it('orders the edits of a change', async () => {
    const edits = async (kind: string) =>
      places((await engine.run('change-path', { target: 'orders.ts#listOrders', kind })).items);
    assert.deepEqual(await edits('rename'), ['api:orders.ts:4', 'api:app.ts:3', 'api:app.ts:7']);
    assert.deepEqual(await edits('signature'), ['api:orders.ts:4', 'api:app.ts:7']);
    assert.equal((await edits('delete')).at(-1), 'api:orders.ts:4');
  });

  it('shows a node with its edges both ways', async () => {
    const { node, incoming, outgoing } = await engine.run('show', { target: 'listOrders' });
    assert.equal(node.signature, 'function listOrders()');
    assert.deepEqual(
      incoming.items.map(({ name }) => name),
      ['app.get(/orders)'],
    );
    assert.ok(outgoing.items.some(({ via, name }) => via === 'reads' && name === 'orders'));
  });
});
