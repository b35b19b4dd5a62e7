import * as vscode from 'vscode';
import type { PageReply, PageRequest } from '../../../server/src/hosts/dashboard/protocol';
import type { Command } from '../commands/command';
import { messageOf } from '../context';
import { createPagePanel } from '../page-panel';

let open: vscode.WebviewPanel | undefined;

/** The same page that `ai-context dashboard` serves. Resolves once the page has had its first answer. */
export const showDashboard: Command = {
  id: 'aiContext.showDashboard',
  run({ extension, server }) {
    if (open) return open.reveal();
    const panel = (open = createPagePanel(
      extension.extensionUri,
      'dashboard',
      'AI Context Dashboard',
      vscode.ViewColumn.Active,
    ));
    panel.onDidDispose(() => (open = undefined));
    return new Promise<PageReply>((resolve) => {
      panel.webview.onDidReceiveMessage(async ({ id, name, input }: PageRequest) => {
        const reply: PageReply = await server.run(name, input as never).then(
          (output) => ({ id, output }),
          (error: unknown) => ({ id, error: messageOf(error) }),
        );
        if (open === panel) await panel.webview.postMessage(reply);
        resolve(reply);
      });
    });
  },
};
