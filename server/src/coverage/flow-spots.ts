import type { IndexedText } from '../changes/indexed-text';
import type { CodeGraph } from '../graph/questions/code-graph';
import { FlowPaths, MAX_SERVERS } from '../graph/questions/flow-paths';
import { labelOf } from '../graph/questions/uses';
import { accessOf, flowOf } from '../model/edge-kinds';
import type { Edge } from '../model/graph';
import { type NodeId, splitSymbolId } from '../model/ids';
import { isSurfaceKind, traitsOf } from '../model/node-kinds';
import type { Gap } from '../model/surface';
import { blindSpotsOfUsers } from './answer-spots';
import { type BlindSpot, blindSpot } from './blind-spot';
import { globalSpots, holderSpots, unimplementedSpots } from './dead-ends';
import { bufferSpots, slotSpots } from './filled-slots';
import { gapSpots, unnamedDeclarations } from './gap-spots';
import { settledByCallers } from './generic-code';
import { openCallSpots } from './open-calls';
import { Reach } from './reach';
import { unreadFrameworks, unreadSenders, unreadStores } from './unread-frameworks';

/** What could add a chain to a trace: an unseen caller above the targets, or an unseen call or query below them. */
export function blindSpotsOfFlow(
  text: IndexedText,
  graph: CodeGraph,
  flow: FlowPaths,
  targets: readonly NodeId[],
): BlindSpot[] {
  const { index } = text;
  const tables = targets.filter((id) => graph.traitsOf(id)?.role === 'resource');
  const starts = [...targets, ...tables.flatMap((id) => graph.incoming(id).map(({ from }) => from))];
  const above = flow.nodesAround(starts, 'up').filter((id) => index.symbol(id));
  const code = targets.filter((id) => graph.traitsOf(id)?.role !== 'entry');
  const tops = tables.length > 0 ? [] : targets;
  // A trace that rests on guesses alone still names the calls that were guessed at.
  const unguessed = new Reach(graph, new FlowPaths(graph), tops);
  const reach = unguessed.isSuspect ? unguessed : new Reach(graph, flow, tops);
  const { below } = reach;
  const files = [...new Set([...below].flatMap((id) => splitSymbolId(id)?.key ?? []))];
  const isBelow = ({ from }: Gap): boolean => below.has(from);
  const isSettled = settledByCallers(graph, (caller) => below.has(caller));
  const hasEntriesOf = ({ method = '' }: Gap): boolean =>
    isSurfaceKind(method) && index.surface().nodes[method].length > 0;
  const mayPickMore = ({ holder }: Gap): boolean =>
    holder === undefined || reach.isSuspect || reach.wouldGrowByMembersOf(holder);
  const isUnexplained = ({ from }: Gap): boolean => !graph.outgoing(from).some((edge) => accessOf(edge) === 'write');
  const unhandled = index.surface().sends.filter(({ from, entries }) => below.has(from) && entries.length === 0);
  return [
    ...unreadStores(text, files),
    // Above a table or a function, any entry may be missing.
    ...(code.length > 0 ? unreadFrameworks(text, ['job', 'event']) : unreadSenders(text, [...below])),
    ...entriesWithoutHandler(graph, [...targets, ...below]),
    ...unnamedDeclarations(
      index,
      unhandled.map(({ kind }) => kind),
    ),
    ...blindSpotsOfUsers(text, graph, code, above),
    ...gapSpots(index, 'query', (gap) => isBelow(gap) && !isSettled(gap.from)),
    ...gapSpots(index, 'send', (gap) => isBelow(gap) && !isSettled(gap.from) && hasEntriesOf(gap)),
    ...gapSpots(index, 'schema', isBelow),
    // A generic repository's write is counted at the caller that names the model.
    ...gapSpots(index, 'row', (gap) => isBelow(gap) && !(reach.writes && isSettled(gap.from))),
    ...gapSpots(index, 'write', (gap) => isBelow(gap) && isUnexplained(gap) && !isSettled(gap.from)),
    ...gapSpots(index, 'commit', (gap) => isBelow(gap) && reach.isSuspect && !reach.writes),
    ...gapSpots(index, 'use', (gap) => isBelow(gap) && mayPickMore(gap)),
    ...unimplementedSpots(graph, reach),
    ...holderSpots(graph, reach),
    ...slotSpots(text, graph, reach),
    ...bufferSpots(text, graph, reach),
    ...globalSpots(text, reach),
    ...openCallSpots(graph, reach, isSettled),
    ...flow.unfollowedRequests().map((request) => unfollowedSpot(graph, request)),
  ];
}

function unfollowedSpot(graph: CodeGraph, request: Edge): BlindSpot {
  const name = labelOf(graph, request.to);
  const message = `A trace passes ${MAX_SERVERS} servers in a row, and ends before ${name}. Trace that entry too.`;
  return blindSpot('request', name, request, message);
}

function entriesWithoutHandler(graph: CodeGraph, ids: NodeId[]): BlindSpot[] {
  return [...new Set(ids)].flatMap((id) => {
    const node = graph.node(id);
    if (!node || traitsOf(node.kind)?.role !== 'entry') return [];
    if (graph.outgoing(id).some((it) => flowOf(it) === 'enters')) return [];
    return blindSpot('use', node.name, node, `The handler of ${node.name} is not known. Read where it is registered.`);
  });
}
