import { EDGE_KINDS } from '../../model/edge-kinds';
import type { Certainty, SymbolNode } from '../../model/graph';
import { fileKey, type Location, type NodeId, splitFileKey } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import type { CodeGraph } from './code-graph';
import { withNested } from './containment';
import { findImpact } from './impact';
import { nodesOf, placeOf, type Target } from './target';
import { labelOf, sortedUses, type Use, useOf } from './uses';

export const CHANGE_KINDS = ['rename', 'signature', 'delete', 'logic'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export interface Edit extends Location {
  role: 'declaration' | 'implementation' | 'import' | 'use' | 'test';
  action: string;
  certainty: Certainty;
}

export type TextReader = (repo: string, path: string) => string | undefined;

const VERBS: Record<ChangeKind, string> = {
  rename: 'Rename',
  signature: 'Change the signature of',
  delete: 'Delete',
  logic: 'Change',
};

/** The edits that a change needs, and no others: declarations first, except that a deletion ends with them. */
export function changePath(graph: CodeGraph, target: Target, kind: ChangeKind, readText: TextReader): Edit[] {
  const own = nodesOf(graph.index, target);
  const changesContract = kind === 'rename' || kind === 'signature';
  const bases = changesContract ? own.flatMap((id) => graph.hierarchy.overridden(id)) : [];
  const family =
    kind === 'logic'
      ? []
      : [...new Set([...bases, ...[...own, ...bases].flatMap((id) => graph.hierarchy.overriding(id))])].filter(
          (id) => !own.includes(id),
        );
  const symbols = [...own, ...family].flatMap((id) => graph.index.symbol(id) ?? []);

  const declarations: Edit[] = [
    ...declarationsOf(graph, target, own, kind),
    ...symbols
      .filter(({ id }) => family.includes(id))
      .map((it): Edit => ({
        ...at(it),
        role: 'implementation',
        action: `${VERBS[kind]} ${it.qualifiedName} to match`,
        certainty: 'static',
      })),
  ];
  if (kind === 'logic') {
    const { tests } = findImpact(graph, withNested(graph, own));
    return [
      ...declarations,
      ...tests.map((it): Edit => ({
        ...at(it),
        role: 'test',
        action: 'Run this test, and adapt it if need be',
        certainty: it.certainty,
      })),
    ];
  }

  const isFileMove = target.kind === 'file' && kind === 'rename';
  const changed = kind === 'delete' ? withNested(graph, own) : isFileMove ? own.slice(0, 1) : [...own, ...family];
  const edges = changed
    .flatMap((id) => graph.incoming(id))
    .filter(({ from }) => kind !== 'delete' || !changed.includes(from));
  const relevant = edges.filter(
    ({ kind: via }) => !(kind === 'rename' && via === 'handles') && !(kind === 'signature' && via === 'uses'),
  );
  const uses = sortedUses(relevant.map((edge) => useOf(graph, edge, 'from'))).filter(mentions(target, readText, graph));
  const edits = [
    ...(kind === 'signature' || target.kind === 'file'
      ? []
      : symbols.flatMap((symbol) => importsOf(graph, symbol, kind, readText))),
    ...uses.map((use): Edit => {
      const isTest = graph.index.file(fileKey(use.repo, use.path))?.role === 'test';
      const action = `${kind === 'delete' ? 'Remove' : 'Update'} the ${use.via === 'handles' ? use.kind : EDGE_KINDS[use.via].noun} in ${use.name}`;
      return {
        ...at(use),
        role: isTest ? 'test' : use.via === 'imports' ? 'import' : 'use',
        action,
        certainty: use.certainty,
      };
    }),
  ].sort((a, b) => Number(a.role === 'test') - Number(b.role === 'test'));
  const seen = new Set<string>();
  const ordered = kind === 'delete' ? [...edits, ...declarations.reverse()] : [...declarations, ...edits];
  return ordered.filter(({ repo, path, line }) => seen.size !== seen.add(`${repo}:${path}:${line}`).size);
}

function at({ repo, path, line }: Location): Location {
  return { repo, path, line };
}

function declarationsOf(graph: CodeGraph, target: Target, own: NodeId[], kind: ChangeKind): Edit[] {
  const edit = (place: Location, action: string): Edit => ({
    ...at(place),
    role: 'declaration',
    action,
    certainty: 'static',
  });
  if (target.kind === 'table' || target.kind === 'column') {
    const name = target.kind === 'column' ? `${target.table.name}.${target.column.name}` : target.table.name;
    const models = target.table.sources.filter(({ path }) => !/migrat|\.sql$/i.test(path));
    const place = (model: Location): Location =>
      target.kind === 'column' && target.column.path === model.path ? target.column : model;
    const migration = target.table.sources.findLast((source) => !models.includes(source));
    return [
      ...models.map((model) => edit(place(model), `${VERBS[kind]} ${name} in its model`)),
      ...(migration ? [edit(migration, `Add a new migration for ${name}; leave this one as it is`)] : []),
    ];
  }
  const ids = target.kind === 'file' ? own.slice(0, 1) : own;
  const handlers = 'entry' in target && kind !== 'rename' ? graph.outgoing(target.entry.id).map(({ to }) => to) : [];
  return [...ids, ...handlers].map((id) =>
    edit(graph.node(id) ?? placeOf(target), `${VERBS[kind]} ${labelOf(graph, id)}`),
  );
}

/** Accesses are known by table, so for a column only those symbols count whose text names it. */
function mentions(target: Target, readText: TextReader, graph: CodeGraph): (use: Use) => boolean {
  if (target.kind !== 'column') return () => true;
  const plain = (text: string): string => text.replaceAll('_', '').toLowerCase();
  return ({ id, repo, path }) => {
    const symbol = graph.index.symbol(id);
    const lines = readText(repo, path)
      ?.split('\n')
      .slice((symbol?.line ?? 1) - 1, symbol?.endLine);
    return lines === undefined || plain(lines.join('\n')).includes(plain(target.column.name));
  };
}

/** The lines that import or export a top-level symbol by name, through barrels too. */
function importsOf(graph: CodeGraph, symbol: SymbolNode, kind: ChangeKind, readText: TextReader): Edit[] {
  if (symbol.parent !== undefined) return [];
  const name = new RegExp(`(?<![\\w$./'"-])${escapePattern(symbol.name)}(?![\\w$])`);
  const edits: Edit[] = [];
  const providers = new Set([fileKey(symbol.repo, symbol.path)]);
  for (const provider of providers) {
    for (const edge of graph.index.edgesTo(provider)) {
      const lines = readText(edge.repo, edge.path)?.split('\n') ?? [];
      const statement = statementAround(lines, edge.line);
      const naming = statement.filter((line) => name.test(lines[line - 1] ?? ''));
      const text = statement.map((line) => lines[line - 1]).join(' ');
      if (
        /^\s*export\s+\*|import\s+\*\s*$/.test(text) ||
        (naming.length > 0 && /^\s*export\b|__init__/.test(text + edge.path))
      )
        providers.add(edge.from);
      const action = `${kind === 'delete' ? 'Remove' : 'Update'} the ${/^\s*export/.test(text) ? 'export' : 'import'} of ${symbol.name}`;
      edits.push(
        ...naming.map((line): Edit => ({
          ...splitFileKey(edge.from),
          line,
          role: 'import',
          action,
          certainty: 'static',
        })),
      );
    }
  }
  return edits;
}

/** The lines of the import that names its module on `line`: above it in JavaScript, below it in Python. */
function statementAround(lines: string[], line: number): number[] {
  let [first, last] = [line, line];
  while (first > 1 && line - first < 200 && !/^\s*(import|export|from|const|let|var)\b/.test(lines[first - 1] ?? ''))
    first--;
  if (/^\s*from\b.*\([^)]*$/.test(lines[line - 1] ?? ''))
    while (last < lines.length && !lines[last - 1]?.includes(')')) last++;
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}
