import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execSync } from 'node:child_process';
import * as vscode from 'vscode';
import { eventually, extension, file, labels, report, rows, run } from './tools';

const home = process.env.AI_CONTEXT_HOME!;

describe('Initialize', () => {
  it('writes nothing before it is asked to', async () => {
    const { server } = await extension();
    await eventually(() => assert.equal(server.state.phase, 'uninitialized'));
    assert.deepEqual(await labels('map'), []);
    assert.equal(existsSync(home), false);
    assert.equal(existsSync(file('AGENTS.md').fsPath), false);
  });

  it('indexes the project and adds the instruction block', async () => {
    const { stateDir } = await run('aiContext.init');
    assert.ok(existsSync(join(stateDir, 'indexes/routes.json')));
    assert.match(readFileSync(file('AGENTS.md').fsPath, 'utf8'), /<!-- ai-context-engine:start -->/);
  });

  it('fills the views', async () => {
    await eventually(async () =>
      assert.deepEqual(await labels('map', 'Routes'), [
        'GET /api/books',
        'POST /api/orders',
        'DELETE /api/orders/{id}',
      ]),
    );
    assert.deepEqual(await labels('map', 'Tables'), ['books', 'customers', 'orders']);
    assert.deepEqual((await labels('map', 'Tables', 'books')).slice(2), ['id', 'title', 'price_cents', 'stock']);
    assert.deepEqual(await labels('map', 'Code', 'api', 'src', 'services', 'orders.ts'), [
      'shippingCents',
      'placeOrder',
      'cancelOrder',
    ]);
    assert.deepEqual((await labels('map', 'Project')).slice(0, 2), ['api', 'web']);
    assert.equal((await rows('map', 'Project'))[0].description, 'main');
  });

  it('opens the evidence on a click', async () => {
    const [, { command }] = await rows('map', 'Routes');
    await run(command.command, ...command.arguments);
    await eventually(() => {
      const { document, selection } = vscode.window.activeTextEditor!;
      assert.match(document.lineAt(selection.active.line).text, /orders\.post\(/);
    });
  });

  it('leaves agents a command that needs no npm', () => {
    const output = execSync(`"${join(home, 'bin/ai-context')}" routes --json`, {
      cwd: file('web').fsPath,
      encoding: 'utf8',
    });
    assert.equal(JSON.parse(output).items.length, 3);
  });

  it('runs Doctor and Refresh', async () => {
    assert.equal((await run('aiContext.doctor')).ok, true);
    assert.doesNotMatch(await report('Doctor'), /ai-context \w/);
    assert.equal((await run('aiContext.refresh')).parsed, 0);
  });

  it('has a walkthrough whose pages and commands exist', async () => {
    const { packageJSON, extensionUri } = vscode.extensions.getExtension('ai-context-engine.ai-context-engine')!;
    const registered = await vscode.commands.getCommands();
    for (const { description, media } of packageJSON.contributes.walkthroughs[0].steps) {
      await vscode.workspace.fs.stat(vscode.Uri.joinPath(extensionUri, media.markdown));
      for (const [, command] of description.matchAll(/command:([\w.]+)/g))
        assert.ok(registered.includes(command), command);
    }
    await run('workbench.action.openWalkthrough', 'ai-context-engine.ai-context-engine#aiContext.start');
    await eventually(() =>
      assert.match(vscode.window.tabGroups.activeTabGroup.activeTab!.label, /Walkthrough|Welcome/),
    );
    await run('workbench.action.closeAllEditors');
  });

  it('still knows the commands of the views that were merged', async () => {
    for (const view of ['project', 'routes', 'data', 'code', 'decisions', 'memory'])
      await run(`aiContext.${view}.focus`);
  });

  it('registers every command that it contributes', async () => {
    const { contributes } = vscode.extensions.getExtension('ai-context-engine.ai-context-engine')!.packageJSON;
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      contributes.commands.filter(({ command }) => !registered.includes(command)),
      [],
    );
  });

  it('leaves an instruction file with unsaved edits alone', async () => {
    await vscode.workspace.fs.writeFile(file('AGENTS.md'), Buffer.from('# Notes\n'));
    const editor = await vscode.window.showTextDocument(file('AGENTS.md'));
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'Unsaved\n'));
    await run('aiContext.init');
    assert.equal(readFileSync(file('AGENTS.md').fsPath, 'utf8'), '# Notes\n');
    await editor.document.save();
    await run('aiContext.init');
    assert.match(readFileSync(file('AGENTS.md').fsPath, 'utf8'), /ai-context-engine:end -->\s+Unsaved\n# Notes\n$/);
  });
});
