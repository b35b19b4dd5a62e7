import assert from 'node:assert/strict';
import * as vscode from 'vscode';

export const run = (command, ...args) => vscode.commands.executeCommand<any>(command, ...args);
export const file = (path) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0].uri, path);
export const extension = () => vscode.extensions.getExtension('ai-context-engine.ai-context-engine')!.activate();

/** Tries until the assertions hold, and fails with the last one that did not. */
export async function eventually(check) {
  // Shorter than the server's periodic check, which must not be what makes a test pass.
  const deadline = Date.now() + 45_000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}

/** The editor gives up a request for code actions when a tab opens or a problem is published again, so this asks anew. */
export function quickFixAt(uri, range, title) {
  return eventually(async () => {
    const actions = await run('vscode.executeCodeActionProvider', uri, range, 'quickfix');
    return actions.find((action) => action.title.startsWith(title)) ?? assert.fail(`No quick fix "${title}".`);
  });
}

/** The rows, as the editor gets them, under the row that the labels lead to. */
export async function rows(view, ...labels) {
  const provider = (await extension()).views.get(`aiContext.${view}`);
  let nodes = await provider.getChildren();
  for (const label of labels) {
    const node = nodes.find((candidate) => candidate.label === label);
    assert.ok(node, `no row ${label} among ${nodes.map((other) => other.label).join(', ')}`);
    nodes = await provider.getChildren(node);
  }
  return nodes.map((node) => ({ ...provider.getTreeItem(node), node }));
}

export const labels = async (view, ...path) => (await rows(view, ...path)).map((row) => row.label);

/** Opens a file with the cursor inside the first occurrence of a text. */
export async function openAt(path, text) {
  const document = await vscode.workspace.openTextDocument(file(path));
  assert.ok(document.getText().includes(text), `${path} lacks ${text}`);
  const position = document.positionAt(document.getText().indexOf(text) + 1);
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(position, position) });
  return { document, position };
}

export async function replaceAndSave(path, from, to) {
  const { document, position } = await openAt(path, from);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(position.translate(0, -1), position.translate(0, from.length - 1)), to);
  assert.ok(await vscode.workspace.applyEdit(edit));
  assert.ok(await document.save());
}

export const warnings = (path) =>
  vscode.languages.getDiagnostics(file(path)).filter(({ source }) => source === 'AI Context');

export const ask = (query) =>
  run('workbench.action.chat.open', {
    query,
    modelSelector: { vendor: 'stand-in', id: 'echo' },
    blockOnResponse: true,
  });

/** The text of a report, once its preview is open. */
export const report = (title) =>
  eventually(async () => {
    assert.ok(vscode.window.tabGroups.all.some(({ tabs }) => tabs.some(({ label }) => label === `Preview ${title}`)));
    return (
      await vscode.workspace.openTextDocument(vscode.Uri.from({ scheme: 'ai-context', path: `/${title}` }))
    ).getText();
  });
