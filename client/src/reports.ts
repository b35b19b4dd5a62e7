import * as vscode from 'vscode';

const SCHEME = 'ai-context';
const reports = new Map<string, string>();
const changed = new vscode.EventEmitter<vscode.Uri>();

export function registerReports(): vscode.Disposable[] {
  return [
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: (uri) => reports.get(uri.path) ?? 'Run the command again to see this report.',
    }),
  ];
}

/** Opens Markdown as a read-only document. As source, not preview: text from a repository loads no image there. */
export async function showReport(title: string, markdown: string): Promise<void> {
  await vscode.window.showTextDocument(readOnlyDocument(`/${title}.md`, markdown), { preview: true });
}

/** The address of a text that the editor can open. The path's ending picks its language. */
export function readOnlyDocument(path: string, text: string): vscode.Uri {
  const uri = vscode.Uri.from({ scheme: SCHEME, path });
  reports.set(uri.path, text);
  changed.fire(uri);
  return uri;
}
