import * as vscode from 'vscode';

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
