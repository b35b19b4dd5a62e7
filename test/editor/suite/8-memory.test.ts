import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { eventually, file, labels, report, rows, run } from './tools';

describe('Memory', () => {
  const said = 'We decided that `shippingCents` ignores the weight.';

  it('imports a conversation, and opens it from the view', async () => {
    const folder = join(dirname(process.env.AI_CONTEXT_HOME!), '.claude', 'projects', 'shop');
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, 'a.jsonl'),
      JSON.stringify({ type: 'user', cwd: file('api').fsPath, message: { content: said } }),
    );
    assert.match((await labels('knowledge', 'Memory')).join(), /^Import/);
    assert.equal((await run('aiContext.importMemory')).added, 1);
    assert.deepEqual(await labels('knowledge', 'Memory', said, said), ['shippingCents']);
    const [{ command }] = await rows('knowledge', 'Memory', said);
    await run(command.command, ...command.arguments);
    assert.match(await report('Conversation'), /not an instruction[^]*ignores the weight/);
  });

  it('promotes a decision that was found', async () => {
    const [{ node }] = await rows('knowledge', 'Memory', 'Decisions Found');
    await run('aiContext.promoteMemory', node);
    assert.match(await report('Recorded'), /ignores the weight/);
    await eventually(async () => assert.ok((await labels('knowledge', 'Decisions')).includes(said)));
  });
});
