import type { Edge, SymbolNode } from '../../model/graph';
import { fileKey, type NodeId, symbolId } from '../../model/ids';
import type { CodeGraph } from './code-graph';

const CONSTRUCTORS = new Set(['constructor', '__init__', '__post_init__']);

/**
 * Whether running the parent may run this symbol although no edge says so: a nested function, a constructor, a field's
 * initializer. A route's handler runs when it is requested, and a method when it is called.
 */
function runsWithParent(graph: CodeGraph, symbol: SymbolNode): boolean {
  if (symbol.parent === undefined) return false;
  if (CONSTRUCTORS.has(symbol.name)) return true;
  const isInlineMiddleware = symbol.kind === 'handler' && graph.isRunByEntry(symbol.id);
  const isInner = symbol.kind === 'function' || symbol.kind === 'handler';
  return (
    isInner &&
    !graph.isHandler(symbol.id) &&
    !isInlineMiddleware &&
    graph.index.symbol(parentId(symbol))?.kind !== 'namespace'
  );
}

function parentId({ repo, path, parent }: SymbolNode): NodeId {
  return symbolId(fileKey(repo, path), parent ?? '');
}

function containment(symbol: SymbolNode): Edge {
  const { id, repo, path, line } = symbol;
  return { kind: 'contains', from: parentId(symbol), to: id, repo, path, line, certainty: 'static' };
}

export function edgeFromParent(graph: CodeGraph, id: NodeId): Edge[] {
  const symbol = graph.index.symbol(id);
  return symbol && runsWithParent(graph, symbol) ? [containment(symbol)] : [];
}

export function edgesToChildren(graph: CodeGraph, id: NodeId): Edge[] {
  return childrenOf(graph, id)
    .filter((child) => runsWithParent(graph, child))
    .map(containment);
}

function childrenOf(graph: CodeGraph, id: NodeId): SymbolNode[] {
  const symbol = graph.index.symbol(id);
  return symbol
    ? graph.index.symbolsIn(fileKey(symbol.repo, symbol.path)).filter(({ parent }) => parent === symbol.qualifiedName)
    : [];
}

/** The nodes and everything declared inside them. */
export function withNested(graph: CodeGraph, ids: readonly NodeId[]): NodeId[] {
  const all = new Set(ids);
  for (const id of all) for (const child of childrenOf(graph, id)) all.add(child.id);
  return [...all];
}
