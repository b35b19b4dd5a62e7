import { UserError } from '../../model/errors';
import type { IndexedFile, SymbolNode } from '../../model/graph';
import { type FileKey } from '../../model/ids';
import { NODE_KINDS, SURFACE_KINDS } from '../../model/node-kinds';
import type { ProjectIndex } from '../../model/project-index';
import { entriesOf, type Table } from '../../model/surface';
import { RouteMatcher, routeShape } from '../route-matching';
import { placeOf, type Target, targetText } from './target';

/** The files that a path may mean when it is read as the user's shell would, most likely first. */
export type PathReader = (path: string) => FileKey[];

const MAX_CANDIDATES_SHOWN = 15;

/** Reads a TARGET as users type it, or a node's id. */
export function resolveTarget(index: ProjectIndex, written: string, readPath: PathReader = () => []): Target {
  const text = written.trim();
  const asWritten = findTargets(index, text, readPath);
  const found = asWritten.length > 0 ? asWritten : findWithoutKind(index, text);
  const [only] = found;
  if (only && found.length === 1) return only;
  if (!only) {
    throw new UserError(
      'not-found',
      `Nothing in the index is called "${text}".`,
      'Give a file, path#Symbol, a name, path:LINE, "GET /path", table:NAME, table:NAME.COLUMN or an entry such as job:NAME; `query` searches by words.',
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

/** An entry or a table whose `KIND:` was left out. */
function findWithoutKind(index: ProjectIndex, name: string): Target[] {
  return SURFACE_KINDS.flatMap((kind) => findTargets(index, `${kind}:${name}`));
}

function findAsSpelled(index: ProjectIndex, text: string, readPath: PathReader): Target[] {
  const [, holder, table] = /^(?:(.+)#)?table:(.+)$/i.exec(text) ?? [];
  const isDescribedThere = (it: Target): boolean =>
    holder === undefined || ('table' in it && it.table.sources.some((source) => source.path === holder));
  if (table !== undefined) return findTables(index, table).filter(isDescribedThere);
  const entries = findEntries(index, text);
  if (entries.length > 0) return entries;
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

  // Both a path and a private member's name may hold a `#`.
  for (const { index: at } of text.matchAll(/#/g)) {
    const holders = findFiles(index, text.slice(0, at).replaceAll('%23', '#'), readPath);
    if (holders.length > 0)
      return bestNamed(
        holders.flatMap(({ key }) => index.symbolsIn(key)),
        text.slice(at + 1),
      );
  }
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

/** `KIND:NAME`, or an entry's id. In a path, the names of parameters play no part. */
function findEntries(index: ProjectIndex, text: string): Target[] {
  const [, written = '', name = ''] = /^(\w+):\s*(.+)$/.exec(text) ?? [];
  const kind = SURFACE_KINDS.find((it) => it === written.toLowerCase());
  if (!kind) return [];
  return best(
    entriesOf(index.surface(), [kind]),
    (entry) => entry.name === name || entry.id === text,
    (entry) => entry.name.toLowerCase() === name.toLowerCase(),
    (entry) => NODE_KINDS[kind].matchedBy === 'url' && routeShape(entry.name) === routeShape(withParameters(name)),
  ).map((entry) => ({ kind: 'entry', entry }));
}

function withParameters(path: string): string {
  return path.replace(/(?<=\/)(:\w+|\[[^\]]+\]|<[^>]+>)/g, '{param}');
}

function findRoutes(index: ProjectIndex, repo: string | undefined, method: string | undefined, url: string): Target[] {
  const path = withParameters(url.replace(/^https?:\/\/[^/]*|\?(?!\}).*$/g, ''));
  const shape = (pattern: string): string => routeShape(pattern).replace(/\/$/, '');
  const routes = index.surface().nodes.route.filter((route) => repo === undefined || route.repo === repo);
  const exact = best(
    routes,
    (route) => route.method === method && route.pattern === path,
    (route) => (method === undefined || route.method === method) && shape(route.pattern) === shape(path),
  );
  return (exact.length ? exact : (new RouteMatcher(routes).match(method, path)?.routes ?? [])).map((route) => ({
    kind: 'entry',
    entry: route,
  }));
}

function findTables(index: ProjectIndex, text: string): Target[] {
  const named = (name: string): Table[] =>
    best(
      index.surface().nodes.table,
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
