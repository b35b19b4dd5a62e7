import type { IndexedText } from '../changes/indexed-text';
import { isSameServer } from '../frameworks/shared/requests/matching';
import type { CodeGraph, GraphNode } from '../graph/questions/code-graph';
import { isBuiltInMethod } from '../graph/questions/namesakes';
import { unresolvedCallsOf } from '../graph/questions/uses';
import { serves } from '../graph/route-matching';
import { isScript, isTestPath, semanticsOf } from '../languages/file-kinds';
import { folderOf } from '../model/dependencies';
import type { SymbolNode, UnresolvedCall } from '../model/graph';
import { type FileKey, keyOf, type Location, type NodeId, symbolId } from '../model/ids';
import { isSurfaceKind, NODE_KINDS, traitsOf } from '../model/node-kinds';
import { ownerSymbol } from '../model/owner-symbol';
import type { ProjectIndex } from '../model/project-index';
import { type Gap, type Route, UNKNOWN_PART } from '../model/surface';
import { wordsOf } from '../text/words';
import { type BlindSpot, blindSpot } from './blind-spot';
import { columnSpellings } from './column-spellings';
import { gapSpots, partialRouteSpot, unresolvedSpot } from './gap-spots';
import { settledByCallers } from './generic-code';
import { searchedUpToLimit } from './search-limit';
import { fileSpellings, nodeSpellings, symbolSpellings } from './spellings';
import { languageSpots } from './unread-files';
import { unreadFrameworks } from './unread-frameworks';
import { callsThroughInterfaces, unseenCallers } from './unseen-callers';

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
  const spelled = searchedUpToLimit(own, (node) => {
    const symbol = index.symbol(node.id);
    if (symbol) return [...symbolSpellings(text, symbol), ...unseenCallers(text, graph, symbol)];
    return traitsOf(node.kind) ? nodeSpellings(text, graph, node) : fileSpellings(text, keyOf(node));
  });
  return [
    ...languageSpots([...new Set(own.flatMap((node) => (traitsOf(node.kind) ? [] : (index.file(keyOf(node)) ?? []))))]),
    ...symbols
      .flatMap((symbol) => unresolvedCallsOf(graph, [symbol.id]).filter(mayCall(index, symbol)))
      .map(unresolvedSpot),
    ...symbols.flatMap((symbol) => callsThroughInterfaces(graph, symbol)),
    ...spelled,
    ...columnSpellings(text, graph, targets),
    // Text shows only the first few, so those that would stand in any such answer come last.
    ...gapSpots(index, 'use', (gap) => symbols.some((symbol) => mayPick(graph, gap, symbol))),
    ...unseenSenders(text, graph, nodes),
  ];
}

/** A common name says little, so its call must then stand in a file that knows the symbol's. */
function mayCall(index: ProjectIndex, symbol: SymbolNode): (call: UnresolvedCall) => boolean {
  const home = keyOf(symbol);
  const owner = ownerSymbol(index, symbol);
  const isLocal = owner?.kind === 'function' || owner?.kind === 'method';
  const isMember = owner !== undefined && !isLocal && !isBuiltInMethod(symbol.name);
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
  const mayReach = (gap: Gap): boolean =>
    routes.some((route) => serves(route, gap.method) && !isOutbound(index, gap, route));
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

/** A server's call to an unknown URL, such as a webhook's, goes elsewhere. That of a client in its package does not. */
function isOutbound(index: ProjectIndex, gap: Gap, route: Route): boolean {
  if (isSameServer(gap, route)) return true;
  if (gap.repo !== route.repo || isScript(gap.path) || isScript(route.path)) return false;
  const isBeside = ({ repo, path }: Location): boolean =>
    repo === gap.repo && folderOf(path) === folderOf(gap.path) && !isTestPath(path);
  return !index.surface().requests.some((it) => it.routes.length > 0 && isBeside(it));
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
