import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { eventually, extension, file, labels, replaceAndSave, rows } from './tools';

const hasRoute = (label, expected = true) =>
  eventually(async () => assert.equal((await labels('map', 'Routes')).includes(label), expected));

describe('Freshness', () => {
  it('changes the view on save', async () => {
    let refreshes = 0;
    const subscription = (await extension()).views.get('aiContext.map').onDidChangeTreeData(() => refreshes++);
    await replaceAndSave('api/src/app.ts', '/api/books', '/api/catalogue');
    await eventually(() => assert.ok(refreshes > 0));
    subscription.dispose();
    await hasRoute('GET /api/catalogue');
    await replaceAndSave('api/src/app.ts', '/api/catalogue', '/api/books');
    await hasRoute('GET /api/books');
  });

  it('sees a file that is created, renamed and deleted', async () => {
    const hasFiles = (expected) =>
      eventually(async () => assert.deepEqual(await labels('map', 'Code', 'api', 'src', 'new'), expected));
    mkdirSync(file('api/src/new').fsPath);
    writeFileSync(file('api/src/new/a.ts').fsPath, 'export const a = 1;\n');
    await hasFiles(['a.ts']);
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(file('api/src/new/a.ts'), file('api/src/new/b.ts'));
    await vscode.workspace.applyEdit(edit);
    await hasFiles(['b.ts']);
    rmSync(file('api/src/new').fsPath, { recursive: true });
    await eventually(async () => assert.ok(!(await labels('map', 'Code', 'api', 'src')).includes('new')));
  });

  it('follows a branch switch', async () => {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
    const git = (...args) => execFileSync('git', [...identity, ...args], { cwd: file('api').fsPath, stdio: 'pipe' });
    git('switch', '-c', 'no-books');
    git('rm', 'src/routes/books.ts');
    git('commit', '-m', 'Drop the books');
    await hasRoute('GET /api/books', false);
    await eventually(async () => assert.equal((await rows('map', 'Project'))[0].description, 'no-books'));
    git('switch', 'main');
    await hasRoute('GET /api/books');
  });

  it('recovers when the server is killed', async () => {
    const { server } = await extension();
    const { pid } = server.state;
    process.kill(pid, 'SIGKILL');
    await eventually(() => assert.ok(server.state.phase === 'ready' && server.state.pid !== pid));
    await replaceAndSave('api/src/app.ts', '/api/books', '/api/titles');
    await hasRoute('GET /api/titles');
    await replaceAndSave('api/src/app.ts', '/api/titles', '/api/books');
    await hasRoute('GET /api/books');
  });
});
