import * as vscode from 'vscode';
import { activeSelection, withSelection } from '../chat/subject';
import { type Command, withQuietProgress } from '../commands/command';
import type { Context } from '../context';
import { showReport } from '../reports';
import { count } from '../text';

const MESSAGE_MS = 8000;

async function pickClient({ server }: Context, title: string, connectedOnly: boolean): Promise<string | undefined> {
  const choices = (await server.run('connections', {})).items
    .filter(({ hasParts }) => hasParts || !connectedOnly)
    .map(({ client, title: label, connected, hasParts }) => ({
      client,
      label,
      description: connected ? 'connected' : hasParts ? 'partly connected' : undefined,
    }));
  if (choices.length === 0) throw new Error('No agent is connected to this project.');
  const placeHolder = "Its MCP server, hooks and skill live in this project's files";
  return (await vscode.window.showQuickPick(choices, { title, placeHolder }))?.client;
}

function connectionCommand(operation: 'connect' | 'disconnect', title: string): Command {
  return {
    id: `aiContext.${operation}Agent`,
    async run(context, given?: unknown) {
      const client = typeof given === 'string' ? given : await pickClient(context, title, operation === 'disconnect');
      if (!client) return undefined;
      const { changes } = await context.server.run(operation, { client, dryRun: true });
      const unsaved = changes.find(({ path }) =>
        vscode.workspace.textDocuments.some(({ isDirty, uri }) => isDirty && uri.path.endsWith(`/${path}`)),
      );
      if (unsaved) throw new Error(`Save or revert ${unsaved.path} first.`);
      const { output, markdown } = await context.server.render(operation, { client });
      await showReport(title, markdown);
      return output;
    },
  };
}

/** For an agent that cannot be connected, such as a chat in a browser. It cannot open files, so it gets source text. */
const copyContext: Command = {
  id: 'aiContext.copyContext',
  async run({ server }, given?: unknown) {
    const selected = await activeSelection(server);
    const task =
      typeof given === 'string'
        ? given
        : await vscode.window.showInputBox({ title: 'Copy Context for a Task', prompt: 'Describe the task.' });
    if (!task?.trim()) return;
    const { output, markdown } = await withQuietProgress('Finding context', () =>
      server.render('query', { task: withSelection(task, selected), source: true }),
    );
    if (output.strength === 'none')
      return void vscode.window.showInformationMessage('Nothing in the project bears on that.');
    await vscode.env.clipboard.writeText(`Task: ${task.trim()}\n\n${markdown}\n`);
    const summary = `Copied ${count(output.items.length, 'file')}, about ${count(output.approxTokens, 'token')}`;
    vscode.window.setStatusBarMessage(summary, MESSAGE_MS);
  },
};

export const AGENT_COMMANDS: Command[] = [
  connectionCommand('connect', 'Connect an Agent'),
  connectionCommand('disconnect', 'Disconnect an Agent'),
  copyContext,
];
