import type { RequestFinding } from '../frameworks/shared/requests/findings';
import { startOfChain } from '../frameworks/shared/traces';
import type { Site, Tracer } from '../graph/linker/tracer';
import { keyOf, type NodeId, splitSymbolId } from '../model/ids';
import type { Entry } from '../model/surface';
import type { Inspector } from './inspector';

/** A request that surely reaches a route, with the call that names its URL. */
export interface Client {
  at: Site;
  callIndex: number;
  isProcedure: boolean;
}

export function clientsOf(state: Inspector, route: Entry): Client[] {
  const edges = state.graph
    .incoming(route.id)
    .filter((it) => it.kind === 'requests' && it.certainty === 'static' && !state.isTest(it));
  return edges.flatMap((edge) => {
    const found = state
      .findingsIn<RequestFinding>(keyOf(edge), 'request')
      .filter(({ at }) => at.line === edge.line && at.path === edge.path);
    const byCall = new Map(found.map((it) => [Number(/@(\d+)[^@]*$/.exec(startOfChain(it.trace))?.[1]), it]));
    return Array.from(byCall, ([callIndex, { at, protocol }]) => ({
      at,
      callIndex,
      isProcedure: protocol !== undefined,
    }));
  });
}

/** One that evaluates in the file of an entry's handler. */
export function tracerOfHandler(state: Inspector, entry: Entry): Tracer | undefined {
  return state.tracer(splitSymbolId(entry.handler ?? '')?.key ?? keyOf(entry));
}

/** What takes a route's body. Of a view whose class serves every method, that is the one method that is sent any. */
export function bodyHandlerOf({ graph }: Inspector, { id, handler }: Entry): NodeId | undefined {
  const handlers = graph.outgoing(id).flatMap(({ kind, to }) => (kind === 'handles' ? to : []));
  const takingBody = handlers.filter((it) => /\.py#.*\.(post|put|patch)$/.test(it));
  return takingBody.length === 1 ? takingBody[0] : handler;
}
