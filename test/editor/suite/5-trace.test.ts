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
    assert.deepEqual(await labels('map', 'Routes', 'POST /api/orders', 'Callers'), ['submitOrder']);
    const tables = await rows('map', 'Routes', 'POST /api/orders', 'Tables');
    assert.deepEqual(
      tables.map(({ label, description }) => `${description} ${label}`),
      ['reads books', 'writes orders'],
    );
  });

  it('expands a table to its writers and readers', async () => {
    assert.deepEqual((await labels('map', 'Tables', 'orders', 'Writers')).sort(), ['cancelOrder', 'placeOrder']);
    assert.ok((await labels('map', 'Tables', 'books', 'Readers')).includes('placeOrder'));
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
    assert.deepEqual(await labels('impact', 'shippingCents', 'Direct Users'), ['placeOrder']);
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
    assert.equal(await run('aiContext.showTables', 'table:api:books'), 2);
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs.map(({ label }) => label));
    assert.deepEqual(
      tabs.filter((label) => /^(Flow|Table)/.test(label)),
      ['Table: books'],
    );
  });

  it('goes to the handler of a pasted URL', async () => {
    await run('workbench.action.closeAllEditors');
    await run('aiContext.goTo', 'https://shop.example/api/orders/7?reason=late');
    await eventually(async () => {
      await run('workbench.action.acceptSelectedQuickOpenItem');
      const { document, selection } = vscode.window.activeTextEditor!;
      assert.match(document.lineAt(selection.active.line).text, /function deleteOrder/);
    });
  });

  it('lists routes and columns among the workspace symbols', async () => {
    const names = async (text) => (await run('vscode.executeWorkspaceSymbolProvider', text)).map(({ name }) => name);
    assert.ok((await names('api/books')).includes('GET /api/books'));
    assert.ok((await names('price_cents')).includes('books.price_cents'));
  });

  it('filters the map', async () => {
    await run('aiContext.filterMap', 'orders');
    await run('aiContext.showUncalled');
    assert.deepEqual(await labels('map', 'Routes'), ['DELETE /api/orders/{id}']);
    await run('aiContext.clearFilters');
    assert.equal((await labels('map', 'Routes')).length, 3);
  });

  it("counts a client's call among a handler's references and callers, and a query among a column's", async () => {
    const filesUsing = async (path, text) => {
      const { document, position } = await openAt(path, text);
      const found = await run('vscode.executeReferenceProvider', document.uri, position);
      return found.map(({ uri }) => vscode.workspace.asRelativePath(uri));
    };
    assert.ok((await filesUsing('api/prisma/schema.prisma', 'totalCents')).includes('api/src/services/orders.ts'));
    assert.ok((await filesUsing('api/src/routes/orders.ts', 'createOrder')).includes('web/src/api/orders.ts'));

    const { document, position } = await openAt('api/src/routes/orders.ts', 'createOrder');
    const [item] = await run('vscode.prepareCallHierarchy', document.uri, position);
    const [{ from }] = await run('vscode.provideIncomingCalls', item);
    assert.match(`${from.name} ${from.detail}`, /^submitOrder via POST \/api\/orders/);
  });

  it('tells the handler, guards and tables of a URL', async () => {
    const { document, position } = await openAt('web/src/api/orders.ts', '/api/orders');
    const hovers = await run('vscode.executeHoverProvider', document.uri, position);
    const text = hovers.flatMap(({ contents }) => contents.map(({ value }) => value)).join();
    assert.match(text, /createOrder[^]*Guards: none known[^]*reads books, writes orders/);
  });
});
