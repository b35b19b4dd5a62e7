import * as vscode from 'vscode';
import type { Settings } from '../../server/src/hosts/lsp/protocol';

interface EditorSettings extends Settings {
  codeLens: boolean;
  callHierarchy: boolean;
  instructionBlock: boolean;
}

/** The defaults stand in `package.json`. */
export function setting<Name extends keyof EditorSettings>(name: Name): EditorSettings[Name] {
  return vscode.workspace.getConfiguration('aiContext').get(name)!;
}

export const REVIEW_BASE = 'reviewBase';

/** Those that the server needs. The base of a review is one person's choice of the moment, and no setting. */
export function readSettings(workspaceState: vscode.Memento): Settings {
  return {
    preciseWhenIdle: setting('preciseWhenIdle'),
    documents: setting('documents'),
    reviewProblems: setting('reviewProblems'),
    reviewBase: workspaceState.get(REVIEW_BASE),
  };
}
