import * as vscode from 'vscode';
import type { Command } from './command';

export const openStateFolder: Command = {
  id: 'aiContext.openStateFolder',
  async run({ server }) {
    const folder = vscode.Uri.file((await server.run('status', {})).stateDir);
    // A remote folder is out of the file manager's reach.
    if (vscode.env.remoteName)
      await vscode.commands.executeCommand('vscode.openFolder', folder, { forceNewWindow: true });
    else await vscode.commands.executeCommand('revealFileInOS', vscode.Uri.joinPath(folder, 'indexes'));
  },
};

export const showLog: Command = { id: 'aiContext.showLog', run: ({ log }) => log.show() };

export const restart: Command = { id: 'aiContext.restart', run: ({ server }) => server.restart() };
