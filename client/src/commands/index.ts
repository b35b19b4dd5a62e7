import * as vscode from 'vscode';
import { LSPErrorCodes, ResponseError } from 'vscode-languageclient/node';
import type { ErrorData } from '../../../server/src/hosts/lsp/protocol';
import { AGENT_COMMANDS } from '../agents/commands';
import { messageOf, type Context } from '../context';
import { inEditorTerms } from '../editor-terms';
import { KNOWLEDGE_COMMANDS } from '../knowledge';
import { literal } from '../text';
import { MEMORY_COMMANDS } from '../memory';
import { VIEW_COMMANDS } from '../views/commands';
import { WORK_COMMANDS } from '../work';
import type { Command } from './command';
import { doctor } from './doctor';
import { findContext } from './find-context';
import { goTo } from './go-to';
import { init, refresh } from './indexing';
import { openStateFolder, restart, showLog } from './maintenance';
import { showFlow, showTables } from './show-diagram';
import { showImpact } from './show-impact';

const COMMANDS: Command[] = [
  init,
  refresh,
  doctor,
  openStateFolder,
  showLog,
  restart,
  findContext,
  goTo,
  ...VIEW_COMMANDS,
  ...AGENT_COMMANDS,
  ...KNOWLEDGE_COMMANDS,
  ...WORK_COMMANDS,
  ...MEMORY_COMMANDS,
  showImpact,
  showFlow,
  showTables,
];

async function showFailure(context: Context, error: unknown): Promise<void> {
  const response = error instanceof ResponseError ? (error as ResponseError<ErrorData>) : undefined;
  if (response?.code === LSPErrorCodes.RequestCancelled) return;
  context.log.error(messageOf(error));
  const [message, action, command] =
    response?.data?.code === 'not-initialized'
      ? ['This project has no index yet.', 'Initialize', init.id]
      : [literal(inEditorTerms(messageOf(error))), 'Show Log', showLog.id];
  if (await vscode.window.showErrorMessage(message, action)) await vscode.commands.executeCommand(command);
}

export function registerCommands(context: Context): vscode.Disposable[] {
  return COMMANDS.map((command) =>
    vscode.commands.registerCommand(command.id, async (...args: never[]) => {
      try {
        return await command.run(context, ...args);
      } catch (error) {
        void showFailure(context, error);
        return undefined;
      }
    }),
  );
}
