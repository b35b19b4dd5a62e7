import * as vscode from 'vscode';
import type { Context } from '../context';

/** As `connect` names it. */
const NAME = 'ai-context';

interface Launch {
  command: string;
  args: string[];
}

interface CursorMcp {
  registerServer(config: { name: string; server: Launch & { env: Record<string, string> } }): void;
  unregisterServer(name: string): void;
}

/** Calls back with the way to start the server, or with none while the editor should not start it. */
function followLaunch(
  { server, log }: Context,
  editor: 'cursor' | 'vscode',
  changed: (launch: Launch | undefined) => void,
): vscode.Disposable {
  let last: string | undefined;
  return server.onDidChangeState(async ({ phase }) => {
    try {
      const found = phase === 'ready' ? await server.run('connections', {}) : undefined;
      // The editor reads a connection's files by itself, and would list each tool twice.
      const launch = found?.items.some(({ client, connected }) => client === editor && connected)
        ? undefined
        : found?.server;
      if (last === JSON.stringify(launch)) return;
      last = JSON.stringify(launch);
      changed(launch);
    } catch (error) {
      log.warn('The MCP server could not be offered to the editor.', error);
    }
  });
}

function offerToCursor(context: Context, mcp: CursorMcp): vscode.Disposable[] {
  let isRegistered = false;
  const offer = (launch: Launch | undefined): void => {
    if (isRegistered) mcp.unregisterServer(NAME);
    if (launch) mcp.registerServer({ name: NAME, server: { ...launch, env: {} } });
    isRegistered = launch !== undefined;
  };
  return [followLaunch(context, 'cursor', offer), new vscode.Disposable(() => offer(undefined))];
}

function offerToVsCode(context: Context): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<void>();
  const { version } = context.extension.extension.packageJSON as { version: string };
  let definitions: vscode.McpServerDefinition[] = [];
  return [
    changed,
    vscode.lm.registerMcpServerDefinitionProvider('aiContext.mcp', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => definitions,
    }),
    followLaunch(context, 'vscode', (launch) => {
      definitions = launch ? [new vscode.McpStdioServerDefinition(NAME, launch.command, launch.args, {}, version)] : [];
      changed.fire();
    }),
  ];
}

/** Agent mode gets the operations one way only: Cursor's API, else VS Code's, else model tools. */
export function registerMcpServer(context: Context): vscode.Disposable[] {
  const cursor = (vscode as { cursor?: { mcp?: CursorMcp } }).cursor?.mcp;
  if (cursor) return offerToCursor(context, cursor);
  if (typeof vscode.lm?.registerMcpServerDefinitionProvider === 'function') return offerToVsCode(context);
  void vscode.commands.executeCommand('setContext', 'aiContext.lacksMcp', true);
  return [];
}
