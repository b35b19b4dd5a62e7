import { isAbsolute, relative, sep } from 'node:path';
import * as vscode from 'vscode';
import type { Location } from '../../server/src/model/ids';
import type { Server } from './server';
import { markdownText } from './text';

/** A file of the project, or a line of it. */
export type Place = Pick<Location, 'repo' | 'path'> & { line?: number };

export function uriOf(server: Server, { repo, path }: Place): vscode.Uri {
  const root = server.state.roots[repo];
  if (root === undefined) throw new Error(`The project has no repository "${repo}".`);
  return vscode.Uri.joinPath(vscode.Uri.file(root), path);
}

export function editorLocation(server: Server, place: Place): vscode.Location {
  return new vscode.Location(uriOf(server, place), new vscode.Position(Math.max(0, (place.line ?? 1) - 1), 0));
}

/** In the innermost repository that holds the file, if any does. */
export function placeOf(server: Server, uri: vscode.Uri): Place | undefined {
  if (uri.scheme !== 'file') return undefined;
  return Object.entries(server.state.roots)
    .map(([repo, root]) => ({ repo, path: relative(root, uri.fsPath).replaceAll(sep, '/') }))
    .filter(({ path }) => !path.startsWith('../') && !isAbsolute(path))
    .sort((a, b) => a.path.length - b.path.length)[0];
}

/** `src/a.ts:12`, with the repository where the project has several. */
export function describePlace(server: Server, { repo, path, line }: Place): string {
  return `${Object.keys(server.state.roots).length > 1 ? `${repo}/` : ''}${path}${line ? `:${line}` : ''}`;
}

/** `12-15`. Whole lines are selected up to the start of the next, which does not count. */
export function selectedLines({ start, end }: vscode.Range): string {
  return `${start.line + 1}-${end.line + (end.character === 0 ? 0 : 1)}`;
}

/** A Markdown link that opens the place. */
export function linkTo(server: Server, place: Place, text: string): string {
  const uri = uriOf(server, place).with({ fragment: place.line ? `L${place.line}` : '' });
  return `[${markdownText(text)}](<${uri.toString()}>)`;
}

/** For each path, as much of its end as tells it from the others: `route.ts` alone says little. */
export function shortPaths(paths: readonly string[]): Map<string, string> {
  const all = [...new Set(paths)];
  const times = new Map<string, number>();
  const endingsOf = (path: string): string[] => path.split('/').map((_, at, parts) => parts.slice(-at - 1).join('/'));
  for (const ending of all.flatMap(endingsOf)) times.set(ending, (times.get(ending) ?? 0) + 1);
  const isTelling = (ending: string): boolean =>
    times.get(ending) === 1 && !/^(index|route|page|__init__)\.\w+$/.test(ending);
  return new Map(all.map((path) => [path, endingsOf(path).find(isTelling) ?? path]));
}

export function openCommand(server: Server, place: Place): vscode.Command {
  const { uri, range } = editorLocation(server, place);
  return { title: 'Open', command: 'vscode.open', arguments: [uri, place.line ? { selection: range } : {}] };
}

export async function openPlace(server: Server, place: Place, options?: vscode.TextDocumentShowOptions): Promise<void> {
  const { uri, range } = editorLocation(server, place);
  await vscode.window.showTextDocument(uri, { selection: range, ...options });
}

const savedLineCounts = new WeakMap<vscode.TextDocument, number>();

/** The index has the lines of the saved file, so they hold only while no line was added or removed. */
export function hasSavedLines(document: vscode.TextDocument): boolean {
  if (!document.isDirty) savedLineCounts.set(document, document.lineCount);
  return savedLineCounts.get(document) === document.lineCount;
}
