import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { ask, eventually, file, run } from './tools';

describe('Questions', () => {
  it("answers @context through the user's model, from the index", async () => {
    const { metadata, errorDetails } = await ask('@context how is shipping priced?');
    assert.equal(errorDetails, undefined);
    assert.match(metadata.references[0], /^api\/src\/services\/orders\.ts/);
    assert.match(metadata.answer, /how is shipping priced\?/);
    assert.match(vscode.extensions.getExtension('test.stand-in')!.exports.prompts.at(-1), /shippingCents/);
  });

  it('answers a second question by itself', async () => {
    const { metadata } = await ask('@context list books');
    assert.match(metadata.references[0], /books|Book/);
  });

  it('offers candidates for a loosely typed target, and links its paths', async () => {
    const { metadata } = await ask('@context /impact shipping');
    assert.deepEqual(
      metadata.candidates.map(({ name }) => name),
      ['shippingCents'],
    );
    assert.match((await ask('@context /impact shippingCents')).metadata.answer, /\]\(<file:.*orders\.ts#L\d+>\)/);
  });

  it('lists /routes and /tables, narrowed by the words that follow', async () => {
    assert.deepEqual((await ask('@context /routes books')).metadata.references, ['api/src/routes/books.ts:6']);
    assert.equal((await ask('@context /tables')).metadata.references.length, 3);
  });

  it('finds the same with no model', async () => {
    await run('workbench.action.closeAllEditors');
    await run('aiContext.findContext', 'how is shipping priced?');
    await eventually(async () => {
      await run('workbench.action.acceptSelectedQuickOpenItem');
      assert.equal(vscode.window.activeTextEditor?.document.uri.path, file('api/src/services/orders.ts').path);
    });
  });
});
