import * as vscode from 'vscode';
import { writeInstructions } from '../agents/instructions';
import { setting } from '../settings';
import { count } from '../text';
import { withCancellableProgress, type Command } from './command';

const MESSAGE_MS = 6000;

export const init: Command = {
  id: 'aiContext.init',
  async run(context) {
    // The blocks are written from here, where unsaved edits are known.
    const result = await withCancellableProgress('Indexing', (options) =>
      context.server.run('init', { instructions: false }, options),
    );
    if (setting('instructionBlock')) await writeInstructions(context, 'init');
    vscode.window.setStatusBarMessage(`Indexed ${count(result.files, 'file')}`, MESSAGE_MS);
    await vscode.commands.executeCommand('workbench.view.extension.aiContext');
    return result;
  },
};

export const refresh: Command = {
  id: 'aiContext.refresh',
  async run(context) {
    const result = await withCancellableProgress('Refreshing the index', (options) =>
      context.server.run('refresh', { instructions: false }, options),
    );
    if (setting('instructionBlock')) await writeInstructions(context, 'refresh');
    vscode.window.setStatusBarMessage(`${count(result.files, 'file')}, ${result.parsed} parsed anew`, MESSAGE_MS);
    return result;
  },
};
