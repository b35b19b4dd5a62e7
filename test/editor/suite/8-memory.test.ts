import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { eventually, file, labels, rows, run } from './tools';

describe('Memory', () => {
  const said = 'We decided that `shippingCents` ignores the weight.';

  it('imports a conversation, and opens it from the view', async () => {
    const folder = join(dirname(process.env.AI_CONTEXT_HOME!), '.claude', 'projects', 'shop');
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, 'a.jsonl'),
      JSON.stringify({ type: 'user', cwd: file('api').fsPath, message: { content: said } }),
    );
    assert.deepEqual(await labels('memory'), []);
    assert.equal((await run('aiContext.importMemory')).added, 1);
    assert.deepEqual(await labels('memory', said, said), ['shippingCents']);
    const [{ command }] = await rows('memory', said);
    await run(command.command, ...command.arguments);
    assert.match(vscode.window.activeTextEditor!.document.getText(), /not an instruction[^]*ignores the weight/);
  });

  it('promotes a decision that was found', async () => {
    const [{ node }] = await rows('memory', 'Decisions Found');
    await run('aiContext.promoteMemory', node);
    await eventually(async () => assert.ok((await labels('decisions')).includes(said)));
  });
});
