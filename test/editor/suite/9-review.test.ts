import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { eventually, extension, file, labels, openAt, quickFixAt, replaceAndSave, run, warnings } from './tools';

const [APP, CLIENT] = ['api/src/app.ts', 'web/src/api/orders.ts'];

describe('While you work', () => {
  before(async () => {
    await run('workbench.action.closeAllEditors');
    for (const repository of ['api', 'web'])
      execFileSync('git', ['checkout', '--quiet', '.'], { cwd: file(repository).fsPath });
  });

  it('marks the call that a save breaks, and rewrites its URL', async () => {
    await replaceAndSave(APP, '/api/orders', '/api/purchases');
    const [problem] = await eventually(() => {
      assert.equal(warnings(CLIENT)[0].severity, vscode.DiagnosticSeverity.Error);
      return warnings(CLIENT);
    });
    assert.match((await labels('changes'))[0], /^POST \/api\/orders is now POST \/api\/purchases/);

    const { document } = await openAt(CLIENT, '/api/orders');
    const { edit } = await quickFixAt(document.uri, problem.range, 'Change to purchases');
    await vscode.workspace.applyEdit(edit);
    await document.save();
    assert.match(document.getText(), /'\/api\/purchases'/);
    await eventually(() => assert.deepEqual(warnings(CLIENT), []));
  });

  it('keeps a claim through a rename with F2', async () => {
    const { server } = await extension();
    const { id } = await server.run('knowledge.add', {
      claim: 'Cancelling deletes the order.',
      evidence: ['cancelOrder'],
    });
    const { document, position } = await openAt('api/src/services/orders.ts', 'cancelOrder');
    await vscode.workspace.applyEdit(
      await eventually(() => run('vscode.executeDocumentRenameProvider', document.uri, position, 'dropOrder')),
    );
    await vscode.workspace.saveAll();
    await eventually(async () => {
      const [{ status, evidence }] = (await server.run('knowledge.list', { id })).items;
      assert.deepEqual([status, evidence[0].target], ['ACTIVE', 'src/services/orders.ts#dropOrder']);
    });
  });

  it('takes no notice of node_modules', async () => {
    const { files } = await run('aiContext.refresh');
    mkdirSync(file('api/node_modules/express').fsPath, { recursive: true });
    writeFileSync(file('api/node_modules/express/index.js').fsPath, 'module.exports = () => {};\n');
    assert.equal((await run('aiContext.refresh')).files, files);
    assert.equal((await labels('map', 'Routes')).length, 3);
  });

  it('marks a mistake in the configuration on its line', async () => {
    const path = file('ai-context.yaml').fsPath;
    const before = readFileSync(path, 'utf8');
    await openAt('ai-context.yaml', 'repositories');
    writeFileSync(path, `${before}exclude: 7\n`);
    await eventually(() =>
      assert.equal(warnings('ai-context.yaml')[0].range.start.line, before.split('\n').length - 1),
    );
    writeFileSync(path, before);
    await eventually(() => assert.deepEqual(warnings('ai-context.yaml'), []));
  });
});
