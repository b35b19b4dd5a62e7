import * as vscode from 'vscode';
import type { Context } from './context';

/** Tells the server what the editor knows first. The server's own watcher sees all else. */
export function followWorkspace({ server }: Context): vscode.Disposable[] {
  const { workspace, window } = vscode;
  function changed(uris: readonly vscode.Uri[]): void {
    const paths = uris.filter((uri) => uri.scheme === 'file').map((uri) => uri.fsPath);
    if (paths.length > 0) server.notify('aiContext/changed', { paths });
  }
  return [
    workspace.onDidSaveTextDocument((document) => changed([document.uri])),
    workspace.onDidCreateFiles(({ files }) => changed(files)),
    workspace.onDidDeleteFiles(({ files }) => changed(files)),
    workspace.onDidRenameFiles(({ files }) => changed(files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]))),
    window.onDidChangeWindowState(({ focused, active }) => focused && active && server.notify('aiContext/changed', {})),
    workspace.onDidChangeWorkspaceFolders(() => server.restart()),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('aiContext')) server.sendSettings();
    }),
    server.onDidChangeState(({ phase }) => {
      void vscode.commands.executeCommand('setContext', 'aiContext.phase', phase);
      void vscode.commands.executeCommand('setContext', 'aiContext.hasIndex', phase === 'ready');
    }),
  ];
}
