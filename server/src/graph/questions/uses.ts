import { EDGE_KINDS, type EdgeKind } from '../../model/edge-kinds';
import type { Certainty, Edge, UnresolvedCall } from '../../model/graph';
import { lineKeyOf, type Location, type NodeId, splitSymbolId } from '../../model/ids';
import { compareLocations } from '../../text/order';
import type { CodeGraph, GraphNode } from './code-graph';

/** The node at one end of an edge, located where the edge is. */
export interface Use extends Location {
  id: NodeId;
  kind: GraphNode['kind'];
  /** Qualified, for a symbol. */
  name: string;
  via: EdgeKind;
  certainty: Certainty;
}

export function labelOf(graph: CodeGraph, id: NodeId): string {
  return graph.index.symbol(id)?.qualifiedName ?? graph.node(id)?.name ?? splitSymbolId(id)?.qualifiedName ?? id;
}

export function useOf(graph: CodeGraph, edge: Edge, end: 'from' | 'to'): Use {
  const { repo, path, line, certainty } = edge;
  const id = edge[end];
  return {
    id,
    kind: graph.node(id)?.kind ?? 'function',
    name: labelOf(graph, id),
    via: edge.kind,
    repo,
    path,
    line,
    certainty,
  };
}

/** Static ones first, and each place once. */
export function sortedUses(uses: Use[]): Use[] {
  const seen = new Set<string>();
  return uses
    .sort((a, b) => Number(a.certainty === 'inferred') - Number(b.certainty === 'inferred') || compareLocations(a, b))
    .filter(({ id, repo, path, line, via }) => seen.size !== seen.add(`${id} ${repo} ${path} ${line} ${via}`).size);
}

/** Calls of these symbols' names whose target is not known. Any of them may be a caller that an answer lacks. */
export function unresolvedCallsOf(graph: CodeGraph, ids: readonly NodeId[]): UnresolvedCall[] {
  const callable = ids
    .flatMap((id) => graph.index.symbol(id) ?? [])
    .filter(({ kind }) => kind !== 'type' && kind !== 'interface');
  return [...new Set(callable.map(({ name }) => name))]
    .flatMap((name) => graph.index.unresolvedCalls(name))
    .sort(compareLocations);
}

/** Who calls, passes, requests, reads or writes these nodes. A handler is called by its entry. Other uses come last. */
export function callersOf(graph: CodeGraph, ids: readonly NodeId[]): Use[] {
  // A method that calls its static namesake is a caller, unlike one symbol of a file that calls another.
  const names = new Set(ids.map((id) => id.replace(/~\d+$/, '')));
  const inside = new Set(names.size > 1 ? ids : []);
  const edges = ids.flatMap((id) => {
    const symbol = graph.index.symbol(id);
    const isConstructor = symbol?.name === 'constructor' || symbol?.name === '__init__';
    const ofClass = isConstructor ? graph.incoming(id.slice(0, -symbol.name.length - 1)) : [];
    return [...graph.incoming(id), ...ofClass.filter(isCall)];
  });
  // A route's name in a page's script is a link, unless it is known to be requested there.
  const requested = new Set(edges.filter(({ kind }) => kind === 'requests').map(lineKeyOf));
  const counted = edges.filter(
    (it) => !inside.has(it.from) && !(it.kind === 'navigates' && requested.has(lineKeyOf(it))),
  );
  const uses = sortedUses(counted.map((edge) => useOf(graph, edge, 'from')));
  const calling = uses.filter(({ via }) => isCall({ kind: via }));
  return [...calling, ...uses.filter(({ via }) => !isCall({ kind: via }))];
}

function isCall({ kind }: Pick<Edge, 'kind'>): boolean {
  return !EDGE_KINDS[kind].isNoCall;
}
