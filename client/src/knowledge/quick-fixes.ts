import * as vscode from 'vscode';
import type { ReferenceData } from '../../../server/src/hosts/lsp/protocol';
import type { TextEdit } from '../../../server/src/model/review';
import { uriOf } from '../locations';
import type { Server } from '../server';

const FIXES = [
  { title: 'Show what changed since it was checked', command: 'aiContext.showKnowledgeDiff' },
  { title: 'Still true', command: 'aiContext.confirmKnowledge' },
  { title: 'Edit the claim...', command: 'aiContext.editKnowledge', claimsOnly: true },
  { title: 'Retire it', command: 'aiContext.retireKnowledge' },
];
const MAX_QUOTED = 40;

export function quickFixesFor(diagnostics: readonly vscode.Diagnostic[]): vscode.CodeAction[] {
  const stale = diagnostics.filter(
    ({ source, message }) => source === 'AI Context' && /^Stale (knowledge|decision): /.test(message),
  );
  return stale.flatMap((diagnostic) => {
    const { code, message } = diagnostic;
    // Several claims may stand on one line.
    const which = stale.length > 1 ? ` (${message.slice(message.indexOf('"') + 1).slice(0, MAX_QUOTED)}...)` : '';
    return FIXES.filter(({ claimsOnly }) => !claimsOnly || message.startsWith('Stale knowledge')).map(
      ({ title, command }) => {
        const action = new vscode.CodeAction(title + which, vscode.CodeActionKind.QuickFix);
        action.diagnostics = [diagnostic];
        action.command = { title, command, arguments: [code] };
        return action;
      },
    );
  });
}

/** For a dead reference in a document, or the URL of a route that was renamed: its new name. */
export function renamesFor(
  server: Server,
  document: vscode.TextDocument,
  diagnostics: readonly vscode.Diagnostic[],
): vscode.CodeAction[] {
  return diagnostics.flatMap((diagnostic) => {
    const { source, range, data } = diagnostic as vscode.Diagnostic & { data?: ReferenceData };
    // The text may have been edited since the warning was placed.
    if (source !== 'AI Context' || !data?.replacement || document.getText(range) !== data.reference) return [];
    const action = new vscode.CodeAction(`Change to ${data.replacement}`, vscode.CodeActionKind.QuickFix);
    action.edit = new vscode.WorkspaceEdit();
    action.edit.replace(document.uri, range, data.replacement);
    action.diagnostics = [diagnostic];
    action.isPreferred = true;
    return [action, ...renameAll(server, data.edits ?? [])];
  });
}

/** Not while one of the files has unsaved edits, which the places know nothing of. */
function renameAll(server: Server, edits: readonly TextEdit[]): vscode.CodeAction[] {
  const unsaved = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.toString());
  if (edits.length < 2 || edits.some((edit) => unsaved.includes(uriOf(server, edit).toString()))) return [];
  const action = new vscode.CodeAction(
    `Change all ${edits.length} calls to ${edits[0]?.to}`,
    vscode.CodeActionKind.QuickFix,
  );
  action.edit = new vscode.WorkspaceEdit();
  for (const edit of edits) {
    const start = new vscode.Position(edit.line - 1, edit.column - 1);
    action.edit.replace(uriOf(server, edit), new vscode.Range(start, start.translate(0, edit.from.length)), edit.to);
  }
  return [action];
}
