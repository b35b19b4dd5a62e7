import type { RequestFinding } from '../frameworks/shared/requests/findings';
import { startOfChain } from '../frameworks/shared/traces';
import type { Site, Tracer } from '../graph/linker/tracer';
import type { Edge } from '../model/graph';
import { keyOf, type NodeId, splitSymbolId } from '../model/ids';
import type { Entry } from '../model/surface';
import type { Inspector } from './inspector';

/** A request that reaches a route, with the call that names its URL. */
export interface Client {
  at: Site;
  callIndex: number;
  isProcedure: boolean;
  isInferred?: boolean;
}

/** Those that surely reach it. */
export function clientsOf(state: Inspector, route: Entry): Client[] {
  return clientsAlong(state, route, ({ certainty }) => certainty === 'static');
}

/** Where none surely does, as under a base that is not known: those that are inferred to reach its handler and no other. */
export function likelyClientsOf(state: Inspector, route: Entry): Client[] {
  const sure = clientsOf(state, route);
  const isSame = (id: NodeId): boolean =>
    id === route.id || state.graph.outgoing(id).some(({ kind, to }) => kind === 'handles' && to === route.handler);
  const reachesNoOther = ({ from, line }: Edge): boolean =>
    state.graph.outgoing(from).every((it) => it.kind !== 'requests' || it.line !== line || isSame(it.to));
  return sure.length > 0 ? sure : clientsAlong(state, route, reachesNoOther).map((it) => ({ ...it, isInferred: true }));
}

function clientsAlong(state: Inspector, route: Entry, counts: (request: Edge) => boolean): Client[] {
  const edges = state.graph
    .incoming(route.id)
    .filter((it) => it.kind === 'requests' && !state.isTest(it) && counts(it));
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
