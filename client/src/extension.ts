import * as vscode from 'vscode';
import { registerMcpServer } from './agents/mcp-server';
import { registerModelTools } from './agents/model-tools';
import { registerChat } from './chat/participant';
import { registerCodeFeatures } from './code';
import { registerNavigation } from './code/navigation';
import { registerCommands } from './commands';
import type { Context } from './context';
import { registerKnowledgeFeatures } from './knowledge';
import { registerReports } from './reports';
import { Server } from './server';
import { registerStatusBar } from './status-bar';
import { registerViews } from './views';
import type { TreeProvider } from './views/tree';
import { registerHistoryHover } from './work/hover';
import { followWorkspace } from './workspace-events';

/** A feature that fails to register, as chat may in a fork, leaves the others working. */
const FEATURES: ((context: Context) => vscode.Disposable[])[] = [
  registerCommands,
  registerReports,
  registerStatusBar,
  followWorkspace,
  registerCodeFeatures,
  registerNavigation,
  registerKnowledgeFeatures,
  registerHistoryHover,
  registerChat,
  registerMcpServer,
  registerModelTools,
];

let running: Server | undefined;

/** What it returns is for the editor suite, and is no API. */
export function activate(extension: vscode.ExtensionContext): { server: Server; views: Map<string, TreeProvider> } {
  const log = vscode.window.createOutputChannel('AI Context', { log: true });
  const server = (running = new Server(extension.asAbsolutePath('dist/server.js'), log, extension.workspaceState));
  const context: Context = { extension, server, log };
  extension.subscriptions.push(log, server);
  const views = registerViews(context);
  for (const register of FEATURES) {
    try {
      extension.subscriptions.push(...register(context));
    } catch (error) {
      log.warn('A feature is not available in this editor.', error);
    }
  }
  void server.restart();
  return { server, views };
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
