import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually, extension, labels, run } from './tools';

describe('A multi-root workspace', () => {
  it('is one project, with calls from one folder to the routes of another', async () => {
    assert.equal(vscode.workspace.workspaceFolders!.length, 2);
    const { server } = await extension();
    await eventually(() => assert.equal(server.state.phase, 'uninitialized'));
    await run('aiContext.init');
    await eventually(async () =>
      assert.deepEqual(await labels('map', 'Routes', 'POST /api/orders', 'Callers'), ['submitOrder']),
    );
  });
});
