import type * as vscode from 'vscode';
import type { Server } from './server';

/** What every view, command and feature is given. */
export interface Context {
  extension: vscode.ExtensionContext;
  server: Server;
  log: vscode.LogOutputChannel;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
