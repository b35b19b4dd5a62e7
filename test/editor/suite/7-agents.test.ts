import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { ask, eventually, extension, file, openAt, report, run } from './tools';

const SERVICE = 'api/src/services/orders.ts';
const lastPrompt = () => vscode.extensions.getExtension('test.stand-in')!.exports.prompts.at(-1);
const toolNames = () => vscode.lm.tools.map(({ name }) => name);

async function invoke(name, input = {}) {
  const { content } = await vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined });
  return (content[0] as vscode.LanguageModelTextPart).value;
}

describe('Agents', () => {
  beforeEach(async () => {
    await run('workbench.action.closeAllEditors');
    await run('workbench.action.chat.newChat');
  });

  it('answers /impact, and keeps its subject for /trace and /why', async () => {
    const { metadata } = await ask('@context /impact placeOrder');
    assert.match(metadata.answer, /POST \/api\/orders/);
    assert.match(metadata.references[0], /routes\/orders\.ts/);
    assert.match((await ask('@context /trace')).metadata.answer, /placeOrder[^]*table:orders/);
    assert.match((await ask('@context /why')).metadata.answer, /placeOrder/);
  });

  it('reads a question in the light of the conversation, and offers its subject to follow-ups', async () => {
    const { target } = (await ask('@context what does cancelOrder do?')).metadata;
    assert.match((await ask('@context and is that safe?')).metadata.references[0], /orders\.ts/);
    assert.match((await ask(`@context /impact ${target}`)).metadata.answer, /DELETE \/api\/orders/);
  });

  it('takes the selection as the subject, and as the evidence of /remember', async () => {
    const { position } = await openAt(SERVICE, 'prisma.order.delete');
    vscode.window.activeTextEditor!.selection = new vscode.Selection(position.line, 0, position.line + 1, 0);
    assert.match((await ask('@context explain this')).metadata.references[0], /services\/orders\.ts/);
    assert.match(lastPrompt(), /Selected in the editor.*\n.*prisma\.order\.delete/);
    assert.match((await ask('@context /remember Cancelling deletes the row.')).metadata.answer, /^Recorded/);
    const { items } = await (await extension()).server.run('knowledge.list', { target: 'cancelOrder' });
    assert.equal(
      items.find(({ claim }) => claim === 'Cancelling deletes the row.').evidence[0].line,
      position.line + 1,
    );
  });

  it('copies the context for a task', async () => {
    await run('aiContext.copyContext', 'change cancelOrder');
    assert.match(await vscode.env.clipboard.readText(), /^Task: change cancelOrder\n[^]*prisma\.order\.delete/);
  });

  it("gives agent mode the cursor's context as a model tool, and the MCP server once", async () => {
    await openAt(SERVICE, 'placeOrder');
    assert.match(await invoke('aiContext_cursorContext'), /placeOrder[^]*Used by:/);
    await eventually(async () => {
      await run('workbench.mcp.startServer', '*', { autoTrustChanges: true });
      assert.equal(toolNames().filter((name) => name.endsWith('get_blast_radius')).length, 1);
    });
    assert.match(await invoke(toolNames().find((name) => name.endsWith('get_project_overview'))), /Bookshop/);
  });

  it('has model tools for an editor without MCP', async () => {
    assert.match(await invoke('aiContext_taskContext', { task: 'placeOrder' }), /services\/orders\.ts/);
    for (const name of ['nodeContext', 'blastRadius', 'traceFlow'])
      assert.match(await invoke(`aiContext_${name}`, { target: 'placeOrder' }), /routes\/orders\.ts/);
  });

  it('connects and disconnects an agent', async () => {
    await run('aiContext.connectAgent', 'codex');
    assert.match(await report('Connect an Agent'), /Codex is connected[^]*\/hooks/);
    assert.match(
      Buffer.from(await vscode.workspace.fs.readFile(file('.codex/config.toml'))).toString(),
      /bin.ai-context/,
    );
    assert.equal((await run('aiContext.disconnectAgent', 'codex')).changes.length, 3);
  });
});
