import type { SymbolNode } from '../model/graph';
import { keyOf, type NodeId, symbolId } from '../model/ids';
import { NODE_KINDS } from '../model/node-kinds';
import type { Comparison } from './compare';
import type { NodeChange } from './node-changes';

/** Today's nodes from which a change spreads. */
export function changedNodes(comparison: Comparison): NodeId[] {
  const { symbols, nodes, files, after: index } = comparison;
  // A router or a registry differs whenever one of its functions does, and only that function's users are concerned.
  const explained = new Set(parentsOfChanged(comparison));
  const isOnlyHolder = ({ id, kind }: SymbolNode): boolean =>
    (kind === 'constant' || kind === 'variable') && explained.has(id);
  // An entry whose handler changed is reached through that handler, and a lost column through those that name it.
  const differsItself = ({ change, kind, parts }: NodeChange): boolean =>
    change !== 'changed' || parts.some((part) => NODE_KINDS[kind].role === 'entry' || part.change === 'added');
  // Which side of a conflict will stay is not known, so any of the file's symbols may change.
  const inConflict = files.map(keyOf).filter((key) => index.file(key)?.inConflict);
  const all = [
    ...inConflict.flatMap((key) => index.symbolsIn(key).map(({ id }) => id)),
    ...symbols.flatMap(({ after }) => (after && !isOnlyHolder(after) ? after.id : [])),
    ...nodes.filter(differsItself).flatMap(({ after }) => after?.id ?? []),
  ];
  return [...new Set(all)];
}

/** The symbols that hold one which was added, changed or removed. */
export function parentsOfChanged({ symbols }: Comparison): NodeId[] {
  return symbols.flatMap(({ before, after }) => {
    const symbol = after ?? before;
    return symbol?.parent === undefined ? [] : symbolId(keyOf(symbol), symbol.parent);
  });
}
