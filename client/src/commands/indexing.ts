import * as vscode from 'vscode';
import { count } from '../text';
import { withCancellableProgress, type Command } from './command';

const MESSAGE_MS = 6000;

export const init: Command = {
  id: 'aiContext.init',
  async run(context) {
    const result = await withCancellableProgress('Indexing', (options) =>
      context.server.run('init', {}, options),
    );
    vscode.window.setStatusBarMessage(`Indexed ${count(result.files, 'file')}`, MESSAGE_MS);
    await vscode.commands.executeCommand('workbench.view.extension.aiContext');
    return result;
  },
};

export const refresh: Command = {
  id: 'aiContext.refresh',
  async run({ server }) {
    const result = await withCancellableProgress('Refreshing the index', (options) =>
      server.run('refresh', {}, options),
    );
    vscode.window.setStatusBarMessage(`${count(result.files, 'file')}, ${result.parsed} parsed anew`, MESSAGE_MS);
    return result;
  },
};
