import * as vscode from 'vscode';
import type { Settings } from '../../server/src/hosts/lsp/protocol';

interface EditorSettings extends Settings {
  codeLens: boolean;
  instructionBlock: boolean;
}

/** The defaults stand in `package.json`. */
export function setting<Name extends keyof EditorSettings>(name: Name): EditorSettings[Name] {
  return vscode.workspace.getConfiguration('aiContext').get(name)!;
}

/** Those that the server needs. */
export function readSettings(): Settings {
  return { preciseWhenIdle: setting('preciseWhenIdle'), documents: setting('documents') };
}
