import type { IndexedFile, SymbolNode } from '../../model/graph';
import type { NodeId } from '../../model/ids';
import { spellingOf } from '../../model/node-kinds';
import type { ProjectIndex } from '../../model/project-index';
import type { Column, Entry, SurfaceNode, Table } from '../../model/surface';

/** What a question or a piece of evidence is about. */
export type Target =
  | { kind: 'file'; file: IndexedFile }
  | { kind: 'lines'; file: IndexedFile; line: number; endLine: number }
  | { kind: 'symbol'; symbol: SymbolNode }
  | { kind: 'entry'; entry: Entry }
  | { kind: 'table'; table: Table }
  | { kind: 'column'; table: Table; column: Column };

export function placeOf(target: Target): { repo: string; path: string; line: number } {
  if (target.kind === 'file' || target.kind === 'lines') {
    return { repo: target.file.repo, path: target.file.path, line: target.kind === 'lines' ? target.line : 1 };
  }
  const { repo, path, line } = target.kind === 'column' ? target.column : nodeOfTarget(target);
  return { repo, path, line };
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
    case 'entry':
      return withRepository ? target.entry.id : spellingOf(target.entry);
    case 'table':
      return `table:${repo}${target.table.name}`;
    case 'column':
      return `table:${repo}${target.table.name}.${target.column.name}`;
  }
}

/** The nodes that a target stands for: a file's symbols, or the innermost symbols on some lines. */
export function nodesOf(index: ProjectIndex, target: Target): NodeId[] {
  if (target.kind === 'symbol') return [target.symbol.id, ...laterDeclarationsOf(index, target.symbol)];
  if (!('file' in target)) return [nodeOfTarget(target).id];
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

/** A getter's setter, or the static method of the same name. */
function laterDeclarationsOf(index: ProjectIndex, { id, kind }: SymbolNode): NodeId[] {
  const second = kind === 'property' || kind === 'method' ? index.symbol(`${id}~2`) : undefined;
  return second ? [second.id] : [];
}

function nodeOfTarget(target: Exclude<Target, { file: IndexedFile }>): SymbolNode | SurfaceNode {
  if (target.kind === 'symbol') return target.symbol;
  return target.kind === 'entry' ? target.entry : target.table;
}
