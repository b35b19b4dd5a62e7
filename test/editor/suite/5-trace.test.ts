import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually, extension, file, labels, openAt, rows, run } from './tools';

async function lensTitles(path) {
  await vscode.window.showTextDocument(file(path));
  const lenses = await run('vscode.executeCodeLensProvider', file(path));
  return lenses.map(({ range, command }) => `${range.start.line + 1} ${command.title}`);
}

describe('From a component to a table, across two repositories', () => {
  it('expands a route to its callers and tables', async () => {
    assert.deepEqual(await labels('routes', 'POST /api/orders', 'Callers'), ['submitOrder']);
    const tables = await rows('routes', 'POST /api/orders', 'Tables');
    assert.deepEqual(
      tables.map(({ label, description }) => `${description} ${label}`),
      ['reads books', 'writes orders'],
    );
  });

  it('expands a table to its writers and readers', async () => {
    assert.deepEqual((await labels('data', 'orders', 'Writers')).sort(), ['cancelOrder', 'placeOrder']);
    assert.ok((await labels('data', 'books', 'Readers')).includes('placeOrder'));
  });

  it('shows lenses on handlers and models', async () => {
    assert.deepEqual(await lensTitles('api/src/routes/orders.ts'), [
      '4 POST /api/orders',
      '4 1 caller',
      '8 DELETE /api/orders/{id}',
      '8 no known callers',
    ]);
    assert.deepEqual((await lensTitles('api/prisma/schema.prisma')).slice(-3), [
      '23 table orders',
      '23 2 writers',
      '23 no known readers',
    ]);
  });

  it("goes from a client's URL to its handler", async () => {
    const { document, position } = await openAt('web/src/api/orders.ts', '/api/orders');
    const links = await run('vscode.executeDefinitionProvider', document.uri, position);
    assert.deepEqual(
      links.map(({ targetUri, targetRange }) => [targetUri.path, targetRange.start.line]),
      [[file('api/src/routes/orders.ts').path, 3]],
    );
  });

  it('shows the impact of the symbol at the cursor', async () => {
    await openAt('api/src/services/orders.ts', 'shippingCents(book');
    await run('aiContext.showImpact');
    assert.deepEqual(await labels('impact', 'shippingCents', 'Routes'), ['POST /api/orders']);
    assert.ok((await labels('impact', 'shippingCents', 'Static')).includes('BuyButton'));
  });

  it('draws the flow from the component to the table', async () => {
    const { server } = await extension();
    const { items } = await server.run('trace', { target: 'BuyButton' });
    const names = items.find(({ access }) => access === 'write').steps.map(({ name }) => name);
    assert.deepEqual(names, ['BuyButton', 'submitOrder', 'POST /api/orders', 'createOrder', 'placeOrder', 'orders']);
    await openAt('web/src/components/BuyButton.tsx', 'BuyButton');
    // Those six, and the table that it reads.
    assert.equal(await run('aiContext.showFlow'), 7);
    await eventually(() => assert.equal(vscode.window.tabGroups.activeTabGroup.activeTab?.label, 'Flow: BuyButton'));
  });

  it('draws the tables', async () => {
    assert.equal(await run('aiContext.showTables'), 3);
  });
});
