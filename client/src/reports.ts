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
  const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title}.md` });
  reports.set(uri.path, markdown);
  changed.fire(uri);
  await vscode.window.showTextDocument(uri, { preview: true });
}
