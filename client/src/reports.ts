import * as vscode from 'vscode';
import { inEditorTerms } from './editor-terms';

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

/** Opens Markdown, rendered. A word joiner keeps text from a repository from loading an image. */
export async function showReport(title: string, markdown: string): Promise<void> {
  const inert = inEditorTerms(markdown).replace(/!(?=\[)|<(?=[a-z])/gi, '$&\u2060');
  await vscode.commands.executeCommand('markdown.showPreview', readOnlyDocument(`/${title}`, inert));
}

/** The address of a text that the editor can open. The path's ending picks its language. */
export function readOnlyDocument(path: string, text: string): vscode.Uri {
  const uri = vscode.Uri.from({ scheme: SCHEME, path });
  reports.set(uri.path, text);
  changed.fire(uri);
  return uri;
}
