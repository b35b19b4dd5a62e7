import type { Edge, SymbolNode } from '../../model/graph';
import { type NodeId, placeOnly } from '../../model/ids';
import { addToList, remembered } from '../../model/list-map';
import type { Route } from '../../model/surface';
import type { CodeGraph } from './code-graph';

/** The name of a function that is written into such a call. */
const INLINE_MIDDLEWARE = /^(app|server)\.use\(\)/;

const routesByGraph = new WeakMap<CodeGraph, Map<string, Route[]>>();

/**
 * Middleware of a whole application, or of a router above, has no edge: its tables would be on every trace. A change of
 * it still reaches the routes behind it.
 */
export function edgesFromRoutesBehind(graph: CodeGraph, id: NodeId): Edge[] {
  const symbol = graph.index.symbol(id);
  const routes = symbol ? routesBehind(graph, symbol).filter(({ repo }) => repo === symbol.repo) : [];
  return routes.map((it) => ({ kind: 'middleware', from: it.id, to: id, ...placeOnly(it), certainty: 'inferred' }));
}

function routesBehind(graph: CodeGraph, { kind, name }: SymbolNode): readonly Route[] {
  const { index } = graph;
  if (kind === 'handler') return INLINE_MIDDLEWARE.test(name) ? index.surface().nodes.route : [];
  const listing = remembered(routesByGraph, graph, routesByMiddleware).get(name);
  // Routes list their middleware by name alone.
  return listing && index.symbolsNamed(name).filter((it) => it.name === name).length === 1 ? listing : [];
}

function routesByMiddleware({ index }: CodeGraph): Map<string, Route[]> {
  const routes = new Map<string, Route[]>();
  for (const route of index.surface().nodes.route)
    for (const name of route.middleware) addToList(routes, name.slice(name.lastIndexOf('.') + 1), route);
  return routes;
}
