import * as vscode from 'vscode';
import type { Location } from '../../../server/src/model/ids';
import { editorLocation } from '../locations';
import type { Server } from '../server';
import { count, literal } from '../text';
import type { Annotations } from './annotations';

/** Above a handler: its route and callers. Above a model: its table, writers and readers. */
export function lensesOf(server: Server, uri: vscode.Uri, { routes, tables }: Annotations): vscode.CodeLens[] {
  function row(line: number, id: string, title: string, lists: Record<string, Location[]>): vscode.CodeLens[] {
    const range = new vscode.Range(line - 1, 0, line - 1, 0);
    const flow = { title: literal(title), tooltip: 'Show Flow', command: 'aiContext.showFlow', arguments: [id] };
    const peeks = Object.entries(lists).map(([noun, places]) => ({
      title: places.length > 0 ? count(places.length, noun) : `no known ${noun}s`,
      command: places.length > 0 ? 'editor.action.showReferences' : '',
      arguments: [uri, range.start, places.map((place) => editorLocation(server, place))],
    }));
    return [flow, ...peeks].map((command) => new vscode.CodeLens(range, command));
  }
  return [
    ...routes.flatMap(({ line, id, name, callers }) => row(line, id, name, { caller: callers })),
    ...tables.flatMap(({ line, id, name, writers, readers }) =>
      row(line, id, `table ${name}`, { writer: writers, reader: readers }),
    ),
  ];
}
