import * as vscode from 'vscode';
import { editorLocation } from '../locations';
import type { Server } from '../server';
import type { Annotations } from './annotations';
import { requestAt } from './url-literal';

/** From the URL in a client's call to the handlers of its routes. */
export function definitionsAt(
  server: Server,
  document: vscode.TextDocument,
  position: vscode.Position,
  { requests }: Annotations,
): vscode.LocationLink[] {
  const { line, character } = position;
  const found = requestAt(requests, line + 1, document.lineAt(line).text, character);
  if (!found) return [];
  const originSelectionRange = new vscode.Range(line, found.start, line, found.end);
  return found.requests
    .flatMap((request) => request.handlers)
    .map((handler) => editorLocation(server, handler))
    .map(({ uri, range }) => ({ originSelectionRange, targetUri: uri, targetRange: range }));
}
