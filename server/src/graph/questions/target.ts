import { UserError } from '../../model/errors';
import type { IndexedFile, SymbolNode } from '../../model/graph';
import { type FileKey, type NodeId, splitSymbolId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import type { Column, Route, Table } from '../../model/surface';
import { RouteMatcher, routeShape } from '../route-matching';

/** What a question or a piece of evidence is about. */
export type Target =
  | { kind: 'file'; file: IndexedFile }
  | { kind: 'lines'; file: IndexedFile; line: number; endLine: number }
  | { kind: 'symbol'; symbol: SymbolNode }
  | { kind: 'route'; route: Route }
  | { kind: 'table'; table: Table }
  | { kind: 'column'; table: Table; column: Column };

/** The files that a path may mean when it is read as the user's shell would, most likely first. */
export type PathReader = (path: string) => FileKey[];

const MAX_CANDIDATES_SHOWN = 15;

/** Reads a TARGET as users type it, or a node's id. */
export function resolveTarget(index: ProjectIndex, written: string, readPath: PathReader = () => []): Target {
  const text = written.trim();
  const found = findTargets(index, text, readPath);
  const [only] = found;
  if (only && found.length === 1) return only;
  if (!only) {
    throw new UserError(
      'not-found',
      `Nothing in the index is called "${text}".`,
      'Give a file, path#Symbol, a name, path:LINE, "GET /path", table:NAME or table:NAME.COLUMN; `query` searches by words.',
    );
  }
  const isMixed = new Set(found.map((it) => placeOf(it).repo)).size > 1;
  const names = found.slice(0, MAX_CANDIDATES_SHOWN).map((it) => `\n  ${targetText(it, isMixed)}`);
  const more = found.length > names.length ? `\n  and ${found.length - names.length} more` : '';
  throw new UserError('ambiguous', `"${text}" is ambiguous.`, `Name one of these:${names.join('')}${more}`);
}

/** Everything that the text may mean. */
export function findTargets(index: ProjectIndex, text: string, readPath: PathReader = () => []): Target[] {
  // An accent is one character as keyboards type it, and often two in a file's name on macOS.
  for (const spelling of new Set([text, text.normalize('NFC'), text.normalize('NFD')])) {
    const found = findAsSpelled(index, spelling, readPath);
    if (found.length > 0) return found;
  }
  return [];
}

function findAsSpelled(index: ProjectIndex, text: string, readPath: PathReader): Target[] {
  const table = /^table:(.+)$/i.exec(text)?.[1];
  if (table !== undefined) return findTables(index, table);
  const route = /^(?:route:([^:]+):)?(?:([A-Za-z]+)\s+)?((?:https?:\/)?\/\S*)$/.exec(text);
  const routes = route ? findRoutes(index, route[1], route[2]?.toUpperCase(), route[3] ?? '') : [];
  if (routes.length > 0 || route?.[2] !== undefined) return routes;

  const byId = index.symbol(text);
  if (byId) return [{ kind: 'symbol', symbol: byId }];
  const files = findFiles(index, text, readPath);
  if (files.length > 0) return files.map((file) => ({ kind: 'file', file }));
  const [, path, start, end] = /^(.+?)[:#]L?(\d+)(?:-L?(\d+)|:\d+)?$/.exec(text) ?? [];
  if (path !== undefined)
    return findFiles(index, path, readPath).map((file) => linesOf(file, Number(start), Number(end ?? start)));

  const split = splitSymbolId(text);
  const holders = split ? findFiles(index, split.key, readPath) : [];
  if (split && holders.length > 0)
    return bestNamed(
      holders.flatMap(({ key }) => index.symbolsIn(key)),
      split.qualifiedName,
    );
  const name = text.replace(/\(\)$/, '');
  return bestNamed(
    [...new Set([name, name.split('.').at(-1) ?? name])].flatMap((it) => index.symbolsNamed(it)),
    name,
  );
}

function linesOf(file: IndexedFile, line: number, endLine: number): Target {
  if (line >= 1 && line <= endLine && endLine <= file.lines) return { kind: 'lines', file, line, endLine };
  throw new UserError(
    'not-found',
    `${file.path} has no lines ${line}-${endLine}.`,
    `Give lines from 1 to ${file.lines}, the first one first.`,
  );
}

/** The matches of the first test that has any. */
function best<T>(all: readonly T[], ...tests: ((item: T) => boolean)[]): T[] {
  return tests.map((test) => all.filter(test)).find((matches) => matches.length > 0) ?? [];
}

function bestNamed(symbols: readonly SymbolNode[], name: string): Target[] {
  const endsIn = (qualified: string, wanted: string): boolean =>
    qualified === wanted || qualified.endsWith(`.${wanted}`);
  const isLocal = (symbol: SymbolNode): boolean =>
    symbol.parent !== undefined && (symbol.kind === 'function' || symbol.kind === 'handler');
  const inOneFile = symbols.every(({ repo, path }) => repo === symbols[0]?.repo && path === symbols[0].path);
  return best(
    symbols,
    (it) => it.qualifiedName === name && (inOneFile || name.includes('.')),
    (it) => endsIn(it.qualifiedName, name) && !isLocal(it),
    (it) => endsIn(it.qualifiedName, name),
    (it) => endsIn(it.qualifiedName.toLowerCase(), name.toLowerCase()),
  ).map((symbol) => ({ kind: 'symbol', symbol }));
}

function findFiles(index: ProjectIndex, written: string, readPath: PathReader): IndexedFile[] {
  const exact = [written, ...readPath(written)].map((key) => index.file(key)).find(Boolean);
  if (exact) return [exact];
  const path = written.replaceAll('\\', '/').replace(/^\.\//, '');
  if (!/[./]/.test(path)) return index.files().filter((file) => file.path === path);
  return best(
    index.files(),
    (file) => file.path === path,
    (file) => file.path.endsWith(`/${path}`),
    (file) => file.path.toLowerCase() === path.toLowerCase(),
  );
}

function findRoutes(index: ProjectIndex, repo: string | undefined, method: string | undefined, url: string): Target[] {
  const path = url
    .replace(/^https?:\/\/[^/]*|\?(?!\}).*$/g, '')
    .replace(/(?<=\/)(:\w+|\[[^\]]+\]|<[^>]+>)/g, '{param}');
  const shape = (pattern: string): string => routeShape(pattern).replace(/\/$/, '');
  const routes = index.surface().routes.filter((route) => repo === undefined || route.repo === repo);
  const exact = best(
    routes,
    (route) => route.method === method && route.pattern === path,
    (route) => (method === undefined || route.method === method) && shape(route.pattern) === shape(path),
  );
  return (exact.length ? exact : (new RouteMatcher(routes).match(method, path)?.routes ?? [])).map((route) => ({
    kind: 'route',
    route,
  }));
}

function findTables(index: ProjectIndex, text: string): Target[] {
  const named = (name: string): Table[] =>
    best(
      index.surface().tables,
      (table) => table.name === name || table.id === `table:${name}`,
      (table) => [table.name, table.id.slice('table:'.length)].some((it) => it.toLowerCase() === name.toLowerCase()),
    );
  const whole = named(text);
  const dot = text.lastIndexOf('.');
  if (whole.length > 0 || dot < 0) return whole.map((table) => ({ kind: 'table', table }));
  const name = text.slice(dot + 1);
  return named(text.slice(0, dot)).flatMap((table) =>
    best(
      table.columns,
      (it) => it.name === name,
      (it) => it.name.toLowerCase() === name.toLowerCase(),
    ).map((column): Target => ({ kind: 'column', table, column })),
  );
}

export function placeOf(target: Target): { repo: string; path: string; line: number } {
  if (target.kind === 'file' || target.kind === 'lines') {
    return { repo: target.file.repo, path: target.file.path, line: target.kind === 'lines' ? target.line : 1 };
  }
  const holder =
    target.kind === 'symbol'
      ? target.symbol
      : target.kind === 'route'
        ? target.route
        : target.kind === 'column'
          ? target.column
          : target.table;
  return { repo: holder.repo, path: holder.path, line: holder.line };
}

/** The target as a user would type it. */
export function targetText(target: Target, withRepository = false): string {
  const repo = withRepository ? `${placeOf(target).repo}:` : '';
  switch (target.kind) {
    case 'file':
      return repo + target.file.path;
    case 'lines':
      return `${repo}${target.file.path}:${target.line}${target.endLine > target.line ? `-${target.endLine}` : ''}`;
    case 'symbol':
      return `${repo}${target.symbol.path}#${target.symbol.qualifiedName}`;
    case 'route':
      return withRepository ? target.route.id : `${target.route.method} ${target.route.pattern}`;
    case 'table':
      return `table:${repo}${target.table.name}`;
    case 'column':
      return `table:${repo}${target.table.name}.${target.column.name}`;
  }
}

/** The nodes that a target stands for: a file's symbols, or the innermost symbols on some lines. */
export function nodesOf(index: ProjectIndex, target: Target): NodeId[] {
  if (target.kind === 'symbol') return [target.symbol.id];
  if (target.kind === 'route') return [target.route.id];
  if (target.kind === 'table' || target.kind === 'column') return [target.table.id];
  const symbols = index.symbolsIn(target.file.key);
  if (target.kind === 'file') return [target.file.key, ...symbols.map(({ id }) => id)];
  const ids = new Set<NodeId>();
  for (let line = target.line; line <= target.endLine; line++) {
    const covering = symbols.filter((it) => it.line <= line && line <= it.endLine && it.kind !== 'module');
    // On a line that starts several, such as a constructor and its parameters, the outermost is meant.
    const symbol = covering.find((it) => it.line === line) ?? covering.at(-1);
    if (symbol) ids.add(symbol.id);
  }
  return ids.size > 0 ? [...ids] : [symbols[0]?.id ?? target.file.key];
}
