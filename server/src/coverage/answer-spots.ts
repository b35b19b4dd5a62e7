import type { IndexedText } from '../changes/indexed-text';
import { isSameServer } from '../frameworks/shared/requests/matching';
import type { CodeGraph, GraphNode } from '../graph/questions/code-graph';
import { FlowPaths } from '../graph/questions/flow-paths';
import { unresolvedCallsOf } from '../graph/questions/uses';
import { serves } from '../graph/route-matching';
import { isScript, semanticsOf } from '../languages/file-kinds';
import { accessOf, flowOf } from '../model/edge-kinds';
import type { Edge, SymbolNode, UnresolvedCall } from '../model/graph';
import { type FileKey, keyOf, type NodeId, splitSymbolId, symbolId } from '../model/ids';
import { isSurfaceKind, NODE_KINDS, traitsOf } from '../model/node-kinds';
import type { ProjectIndex } from '../model/project-index';
import { type Gap, type Route, UNKNOWN_PART } from '../model/surface';
import { wordsOf } from '../text/words';
import { type BlindSpot, blindSpot } from './blind-spot';
import { holderSpots, unimplementedSpots } from './dead-ends';
import { gapSpots, partialRouteSpot, unresolvedSpot, unnamedDeclarations } from './gap-spots';
import { settledByCallers } from './generic-code';
import { nodeSpellings, symbolSpellings } from './spellings';
import { languageSpots } from './unread-files';
import { unreadFrameworks, unreadSenders, unreadStores } from './unread-frameworks';
import { unseenCallers } from './unseen-callers';

/** A change to more nodes than this is not searched for each one's name. */
const MAX_SEARCHED = 40;
/** What an ORM's or a driver's methods are called. */
const QUERY_METHOD =
  /^(save|insert\w*|upsert|persist|destroy|commit|execute|(bulk_?|find\w*And)(create|update|delete)|(create|update|delete)(One|Many)?|find(One|Many|All|First|Unique|ById|ByPk))$/i;
/** What runs a statement that was prepared earlier. */
const STATEMENT_METHOD = /^(run|all|get|exec)$/;

/** What could use `targets` unseen. With `reached`, also what could use the nodes that are known to depend on them. */
export function blindSpotsOfUsers(
  text: IndexedText,
  graph: CodeGraph,
  targets: readonly NodeId[],
  reached: readonly NodeId[] = [],
): BlindSpot[] {
  const { index } = text;
  const own = targets.flatMap((id) => graph.node(id) ?? []);
  const nodes = [...own, ...[...new Set(reached)].flatMap((id) => graph.node(id) ?? [])];
  const symbols = nodes.flatMap(({ id }) => index.symbol(id) ?? []);
  const spelled = own.slice(0, MAX_SEARCHED).flatMap((node) => {
    const symbol = index.symbol(node.id);
    if (symbol) return [...symbolSpellings(text, symbol), ...unseenCallers(text, graph, symbol)];
    return traitsOf(node.kind) ? nodeSpellings(text, graph, node) : [];
  });
  return [
    ...languageSpots([...new Set(own.flatMap((node) => (traitsOf(node.kind) ? [] : (index.file(keyOf(node)) ?? []))))]),
    ...unseenSenders(text, graph, nodes),
    ...gapSpots(index, 'use', (gap) => symbols.some((symbol) => mayPick(graph, gap, symbol))),
    ...symbols
      .flatMap((symbol) => unresolvedCallsOf(graph, [symbol.id]).filter(mayCall(index, symbol)))
      .map(unresolvedSpot),
    ...spelled,
  ];
}

/** A common name says little, so its call must then stand in a file that knows the symbol's. */
function mayCall(index: ProjectIndex, symbol: SymbolNode): (call: UnresolvedCall) => boolean {
  const home = keyOf(symbol);
  const owner = symbol.parent === undefined ? undefined : index.symbol(symbolId(home, symbol.parent));
  const isLocal = owner?.kind === 'function' || owner?.kind === 'method';
  const isMember = owner !== undefined && !isLocal && !isBuiltInMethod(symbol.name) && !symbol.name.startsWith('__');
  const isTelling = isMember || wordsOf(symbol.name).length > 1;
  const knowsHome = (key: FileKey): boolean => key === home || index.filesUsing(home).includes(key);
  return (call) => semanticsOf(call.path) === semanticsOf(symbol.path) && (isTelling || knowsHome(keyOf(call)));
}

function unseenSenders(text: IndexedText, graph: CodeGraph, nodes: readonly GraphNode[]): BlindSpot[] {
  const { index } = text;
  const kinds = [...new Set(nodes.map(({ kind }) => kind))].filter(isSurfaceKind);
  const ids = new Set(nodes.map(({ id }) => id));
  const routes = kinds.includes('route') ? index.surface().nodes.route.filter(({ id }) => ids.has(id)) : [];
  const isSettled = settledByCallers(graph, () => true);
  const isOpen = ({ from }: Gap): boolean => !isSettled(from);
  const mayReach = (gap: Gap): boolean => routes.some((route) => serves(route, gap.method) && !isOutbound(gap, route));
  return [
    ...unreadFrameworks(
      text,
      kinds.map((kind) => (NODE_KINDS[kind].matchedBy === 'url' ? 'request' : kind)),
    ),
    ...routes.filter(({ pattern }) => pattern.includes(UNKNOWN_PART)).map((route) => partialRouteSpot(route)),
    ...(routes.length > 0 ? [...unmatchedAlike(index, routes), ...gapSpots(index, 'request', mayReach)] : []),
    ...(kinds.includes('table') ? gapSpots(index, 'query', isOpen) : []),
    ...gapSpots(index, 'send', (gap) => kinds.some((kind) => kind === gap.method) && isOpen(gap)),
  ];
}

/** A server's call to an unknown URL, such as a webhook's, goes elsewhere. */
function isOutbound(gap: Gap, route: Route): boolean {
  return isSameServer(gap, route) || (gap.repo === route.repo && !isScript(gap.path) && !isScript(route.path));
}

/** Requests that matched no route, but end as one of these does. */
function unmatchedAlike(index: ProjectIndex, routes: readonly Route[]): BlindSpot[] {
  const lastWord = (path: string): string | undefined => path.split('/').findLast((it) => /^[\w.-]+$/.test(it));
  return index.surface().requests.flatMap((request) => {
    const { url, method } = request;
    if (request.routes.length > 0 || /^https?:\/\/[\w-]+\.\w/.test(url)) return [];
    if (!routes.some((route) => serves(route, method) && lastWord(route.pattern) === lastWord(url))) return [];
    const message = `${method} ${url} matches no route, but ends alike. If its base is a variable, set it under env: in ai-context.yaml.`;
    return blindSpot('request', `${method} ${url}`, request, message);
  });
}

function mayPick(graph: CodeGraph, { holder }: Gap, symbol: SymbolNode): boolean {
  if (!holder || symbol.kind === 'module') return false;
  if (symbol.parent === undefined) return holder === keyOf(symbol);
  const member = `${holder}.${symbol.name}`;
  return (
    member === symbol.id ||
    (symbol.kind === 'method' && graph.hierarchy.isRelated(holder, symbolId(keyOf(symbol), symbol.parent)))
  );
}

/** What could add a chain to a trace: an unseen caller above the targets, or an unseen call or query below them. */
export function blindSpotsOfFlow(text: IndexedText, graph: CodeGraph, targets: readonly NodeId[]): BlindSpot[] {
  const { index } = text;
  const flow = new FlowPaths(graph);
  const tables = targets.filter((id) => graph.traitsOf(id)?.role === 'resource');
  const starts = [...targets, ...tables.flatMap((id) => graph.incoming(id).map(({ from }) => from))];
  const above = flow.nodesAround(starts, 'up').filter((id) => index.symbol(id));
  const code = targets.filter((id) => graph.traitsOf(id)?.role !== 'entry');
  const below = new Set(tables.length > 0 ? [] : flow.nodesAround(targets, 'down'));
  const files = [...new Set([...below].flatMap((id) => splitSymbolId(id)?.key ?? []))];
  const isBelow = ({ from }: Gap | UnresolvedCall): boolean => below.has(from);
  const isSettled = settledByCallers(graph, (caller) => below.has(caller));
  const hasEntriesOf = ({ method = '' }: Gap): boolean =>
    isSurfaceKind(method) && index.surface().nodes[method].length > 0;
  const unhandled = index.surface().sends.filter(({ from, entries }) => below.has(from) && entries.length === 0);
  const isQuerying = namedLikeQuerying(graph, flow);
  const writes = [...below].some((id) => graph.outgoing(id).some((edge) => accessOf(edge) === 'write'));
  const withoutHandler = [...new Set([...targets, ...below])].flatMap((id) => {
    const node = graph.node(id);
    if (!node || traitsOf(node.kind)?.role !== 'entry' || graph.outgoing(id).some((it) => flowOf(it) === 'enters'))
      return [];
    return blindSpot('use', node.name, node, `The handler of ${node.name} is not known. Read where it is registered.`);
  });
  return [
    ...unreadStores(text, files),
    // Above a table or a function, any entry may be missing.
    ...(code.length > 0 ? unreadFrameworks(text, ['job', 'event']) : unreadSenders(text, files)),
    ...withoutHandler,
    ...unnamedDeclarations(
      index,
      unhandled.map(({ kind }) => kind),
    ),
    ...blindSpotsOfUsers(text, graph, code, above),
    ...gapSpots(index, 'query', (gap) => isBelow(gap) && !isSettled(gap.from)),
    ...gapSpots(index, 'send', (gap) => isBelow(gap) && !isSettled(gap.from) && hasEntriesOf(gap)),
    ...gapSpots(index, 'schema', isBelow),
    // A generic repository's write is counted at the caller that names the model.
    ...(writes ? [] : gapSpots(index, 'row', isBelow)),
    ...gapSpots(index, 'use', isBelow),
    ...unimplementedSpots(graph, below, isQuerying),
    ...holderSpots(graph, flow, below),
    ...files
      .flatMap((key) => index.unresolvedIn(key).filter(isBelow))
      .filter(mayReachTable(graph, isQuerying))
      .filter(({ name, from }) => !(QUERY_METHOD.test(name) || STATEMENT_METHOD.test(name)) || !isSettled(from))
      .map(unresolvedSpot),
  ];
}

/** Gives a test of whether a function of that name reaches a table. */
function namedLikeQuerying(graph: CodeGraph, flow: FlowPaths): (name: string) => boolean {
  const { index } = graph;
  let querying: Set<string | undefined> | undefined;
  const namesOfQuerying = (): Set<string | undefined> => {
    const users = index.surface().edges.flatMap((edge) => (accessOf(edge) ? edge.from : []));
    return new Set(
      flow.nodesAround(users, 'up').map((id) => (graph.isHandler(id) ? undefined : index.symbol(id)?.name)),
    );
  };
  return (name) => (querying ??= namesOfQuerying()).has(name);
}

/** A call with no known target matters if it is named like a query, or like a function of ours that makes one. */
function mayReachTable(graph: CodeGraph, isQuerying: (name: string) => boolean): (call: UnresolvedCall) => boolean {
  const { index } = graph;
  return ({ name, from, line }) => {
    const explains = (edge: Edge): boolean => {
      if (/^(commit|execute)$/.test(name)) return accessOf(edge) !== undefined;
      // The query that gives the row may stand on the line that saves it.
      return (
        edge.line === line && (/^(save|delete)$/.test(name) ? accessOf(edge) === 'write' : accessOf(edge) !== undefined)
      );
    };
    if (graph.outgoing(from).some(explains)) return false;
    if (QUERY_METHOD.test(name)) return index.surface().nodes.table.length > 0;
    return !isBuiltInMethod(name) && isQuerying(name);
  };
}

/** Nearly every call of such a name is on a list, a text or a map. */
function isBuiltInMethod(name: string): boolean {
  return (
    [Array, String, Map, Set, Promise].some(({ prototype }) => name in prototype) ||
    /^(append|items|json|send)$/.test(name)
  );
}
