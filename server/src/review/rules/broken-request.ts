import { blindSpotsOfList } from '../../coverage/project-spots';
import { registeredHandlers } from '../../frameworks/nest/assembly';
import type { RequestFinding } from '../../frameworks/shared/requests/findings';
import type { LinkFinding } from '../../frameworks/shared/requests/links';
import { startOfChain } from '../../frameworks/shared/traces';
import { OWN_PAGE } from '../../frameworks/template-functions/rendering';
import { fillHoles } from '../../graph/evaluator/text';
import { routeShape } from '../../graph/route-matching';
import type { Edge } from '../../model/graph';
import { type FileKey, keyOf, lineKeyOf, type Location, type NodeId } from '../../model/ids';
import { addToList } from '../../model/list-map';
import { spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import {
  asRoute,
  entriesByUrl,
  entriesOf,
  type Entry,
  NAMED_ROUTE,
  type Route,
  UNKNOWN_PART,
} from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import { type Change, placesOf, type Rule, verdict } from '../change';
import type { Inspector } from '../inspector';
import { unservedPaths } from '../texts/unserved-paths';
import { cacheCallsOfLostProcedures } from './cached-procedures';
import { editedCalls } from './edited-calls';
import { newCalls } from './new-calls';
import { newRerouting } from './rerouting';
import { urlEdits } from './url-edits';

/** Many services have a `/v1/models` or an `/api/health`. */
const TELLING_WORDS = 3;

type Asking = RequestFinding | LinkFinding;

/** A call that still asks for what an entry used to answer. */
interface Stranded {
  at: Location;
  isCertain: boolean;
  /** What it reaches instead. */
  fallsTo?: Route;
}

export const brokenRequest: Rule = (change) => {
  const ofOldCalls = [...strandedCalls(change), ...callsOfUnregistered(change), ...linksToOldNamespace(change)].map(
    ([entry, calls]) => lostRoute(change, entry, calls),
  );
  const linesOf = (findings: ReviewFinding[]): Set<string> =>
    new Set(findings.flatMap(({ affected }) => affected.map(lineKeyOf)));
  const ofNewCalls = newCalls(change, linesOf(ofOldCalls));
  const sure = [...ofOldCalls, ...ofNewCalls.filter(({ severity }) => severity === 'error')];
  // What a call asked for before its edit tells more than a doubt about it as a new one.
  const found = [...sure, ...editedCalls(change, linesOf(sure))];
  const reported = linesOf(found);
  const ofRequests = [...found, ...ofNewCalls.filter((it) => !reported.has(lineKeyOf(it)))];
  return [...ofRequests, ...unservedPaths(change, linesOf(ofRequests))];
};

function askedBy(finding: Asking): string {
  return `${finding.kind === 'link' ? 'link' : finding.method} ${finding.url}`;
}

function literalsOf({ pattern }: Route): number {
  return pattern.split('/').filter((segment) => segment !== '' && !/[{*]/.test(segment)).length;
}

function strandedCalls(change: Change): Map<Route, Stranded[]> {
  const { before, after } = change;
  const byId = (state: Inspector): Map<NodeId, Route> =>
    new Map(entriesByUrl(state.index.surface()).map((it) => [it.id, it]));
  const [old, now] = [byId(before), byId(after)];
  const reachedAt = new Map<string, Edge[]>();
  for (const edge of after.index.surface().edges) if (now.has(edge.to)) addToList(reachedAt, lineKeyOf(edge), edge);
  const lost = new Set(change.comparison.edges.removed.map(({ from, to }) => `${from} ${to}`));
  const stranded = new Map<Route, Stranded[]>();
  for (const edge of before.index.surface().edges) {
    const route = old.get(edge.to);
    if (!route || !lost.has(`${edge.from} ${edge.to}`) || before.isTest(edge)) continue;
    const askings = (state: Inspector, key: FileKey): Asking[] => state.findingsIn<Asking>(key, 'request', 'link');
    const onLine = askings(before, keyOf(edge)).filter(({ at }) => lineKeyOf(at) === lineKeyOf(edge));
    // One call of a wrapper may make several requests.
    const lastLiteral = route.pattern.split('/').findLast((segment) => !/[{*]/.test(segment)) ?? '';
    const forRoute = onLine.filter(({ url }) => url.includes(lastLiteral));
    const asked = new Set((forRoute.length > 0 ? forRoute : onLine).map(askedBy));
    // The same request may now stand in the wrapper, where it still reaches that route.
    const isAskedAt = (place: Edge): boolean =>
      askings(after, keyOf(place)).some((it) => it.at.line === place.line && asked.has(askedBy(it)));
    if (after.graph.incoming(route.id).some((it) => it.certainty === 'static' && isAskedAt(it))) continue;
    const ofNeighbours = routesOfNeighbours(before, edge, route, onLine);
    for (const asking of askings(after, change.fileNow(keyOf(edge))).filter((it) => asked.has(askedBy(it)))) {
      const { at } = asking;
      // Where a parameter's route is gone, a literal beside it is only a guess at what the unknown part may be.
      const isGuess = (it: Edge): boolean =>
        it.certainty !== edge.certainty && literalsOf(now.get(it.to) as Route) > literalsOf(route);
      const edges = (reachedAt.get(lineKeyOf(at)) ?? []).filter((it) => !isGuess(it) && !ofNeighbours.has(it.to));
      const reached = edges.flatMap((it) => now.get(it.to) ?? []);
      const isAsGood = (it: Route): boolean =>
        literalsOf(it) >= literalsOf(route) && (it.certainty === 'static' || route.certainty !== 'static');
      // A form that posts to its own page goes wherever that page is shown now.
      const followsPage =
        asking.kind === 'request' &&
        asking.protocol === OWN_PAGE &&
        (reached.length > 0 || !isStillShown(after, route));
      const isAnswered = followsPage || reached.some((it) => asking.url.includes(NAMED_ROUTE) || isAsGood(it));
      // A call whose URL varies was meant for the route with a parameter too, and the literal one was a special case.
      const reachedBoth = before.graph
        .outgoing(edge.from)
        .some(({ to, line }) => line === edge.line && to === reached[0]?.id);
      const isCertain = (edge.certainty === 'static' || spellsInFull(asking, route)) && !reachedBoth;
      if (!isAnswered) addToList(stranded, route, { at, isCertain, fallsTo: reached[0] });
    }
  }
  for (const [{ id }, places] of cacheCallsOfLostProcedures(change))
    for (const at of places) addToList(stranded, old.get(id) as Route, { at, isCertain: true });
  return stranded;
}

/** A client that the map does not know leaves no doubt where it names the method and all of a path of several words. */
function spellsInFull(asking: Asking, route: Route): boolean {
  if (asking.kind !== 'request' || asking.method !== route.method || route.certainty !== 'static') return false;
  const path = fillHoles(asking.url, () => UNKNOWN_PART).replace(/\/$/, '');
  return literalsOf(route) >= TELLING_WORDS && routeShape(path) === routeShape(route.pattern);
}

/** Whether only a route's method is gone, and the page at its path is not. */
function isStillShown({ index }: Inspector, route: Route): boolean {
  const atPath = index.surface().nodes.route.filter(({ pattern }) => pattern === route.pattern);
  return atPath.length > 0 && atPath.every(({ method }) => method === 'GET');
}

/** Where a line has several calls, or one that asks for several things: the routes that it reaches besides `route`. */
function routesOfNeighbours(state: Inspector, edge: Edge, route: Route, onLine: Asking[]): Set<NodeId> {
  const asked = onLine.filter((it) => it.kind === 'request');
  const isOneCall = new Set(asked.map(({ trace }) => startOfChain(trace))).size === 1;
  const requests = asked.length > 1 ? state.index.surface().requests : [];
  const others = requests.filter((it) => lineKeyOf(it) === lineKeyOf(edge) && !it.routes.includes(route.id));
  // One call may spell a special case of what a route with a parameter serves.
  const mayCover = (other: Route): boolean =>
    isOneCall && other.method === route.method && other.pattern.includes('{') && literalsOf(other) < literalsOf(route);
  const covering =
    others.length > 0
      ? state.index
          .surface()
          .nodes.route.filter(mayCover)
          .map(({ id }) => id)
      : [];
  return new Set(others.flatMap(({ routes }) => routes).filter((id) => !covering.includes(id)));
}

/** A NestJS controller that no module registers any more keeps its paths in the map. */
function callsOfUnregistered({ before, after }: Change): [Route, Stranded[]][] {
  if (!after.index.surface().nodes.route.some(({ framework }) => framework === 'nest')) return [];
  const [were, are] = [registeredHandlers(before.assemblyInput), registeredHandlers(after.assemblyInput)];
  return after.index.surface().nodes.route.flatMap((route): [Route, Stranded[]][] => {
    if (!route.handler || !were.has(route.handler) || are.has(route.handler)) return [];
    const calls = after.graph.incoming(route.id).filter((edge) => edge.kind === 'requests' && !after.isTest(edge));
    return calls.length > 0 ? [[route, calls.map((at) => ({ at, isCertain: at.certainty === 'static' }))]] : [];
  });
}

/** The map also links a name under any namespace, since Django may be told one where the patterns are included. */
function linksToOldNamespace(change: Change): [Route, Stranded[]][] {
  const { after } = change;
  return change.keptEntries.flatMap(([was, now]): [Route, Stranded[]][] => {
    const [old, route] = [asRoute(was), asRoute(now)];
    const lost = old.aliases?.find((it) => it.includes(':') && !route.aliases?.includes(it));
    if (!lost) return [];
    const namespace = escapePattern(lost.split(':')[0] ?? '');
    const given = new RegExp(String.raw`(namespace\s*=|include\(\(.*,)\s*['"]${namespace}['"]`);
    if (after.filesWith('urlpatterns').some(({ key }) => given.test(after.read(key) ?? ''))) return [];
    const spellsOld = (link: Edge): boolean =>
      after
        .findingsIn<Asking>(keyOf(link), 'request', 'link')
        .some(({ at, url }) => at.line === link.line && url === NAMED_ROUTE + lost);
    const links = after.graph.incoming(route.id).filter((it) => !after.isTest(it) && spellsOld(it));
    return links.length > 0 ? [[old, links.map((at) => ({ at, isCertain: at.certainty === 'static' }))]] : [];
  });
}

function lostRoute(change: Change, route: Route, calls: Stranded[]): ReviewFinding {
  const subject = spellingOf(route);
  const renamed = change.comparison.nodes.find(({ before }) => before?.id === route.id)?.after;
  const affected = placesOf(calls.map(({ at }) => at));
  const fallsTo = calls.find((it) => it.fallsTo?.certainty === 'static')?.fallsTo;
  const isMounted = !renamed?.name.includes(UNKNOWN_PART) && (renamed as Entry | undefined)?.certainty !== 'inferred';
  const kept = change.after.index.surface().nodes.route.find(({ id }) => id === route.id);
  const oldName = kept && route.aliases?.findLast((it) => !kept.aliases?.includes(it));
  const loss = oldName ? `is no longer named ${oldName}` : 'is no longer served';
  const fate = renamed && isMounted && renamed.name !== route.name ? `is now ${renamed.name}` : loss;
  const outcome = fallsTo ? `, and would reach ${fallsTo.name}` : '';
  const askers = affected.length === 1 ? '1 call still asks' : `${affected.length} calls still ask`;
  return {
    rule: 'broken-request',
    subject,
    ...(affected[0] as Location),
    ...verdict(`${subject} ${fate}, but ${askers} for it${outcome}.`, doubtAbout(change, route, calls, fallsTo)),
    remedy:
      renamed && isMounted ? `Call ${renamed.name}, or keep the old one too.` : 'Restore it, or change the calls.',
    affected,
    edits: renamed && isMounted ? urlEdits(change.after, route, asRoute(renamed as Entry), affected) : undefined,
  };
}

function doubtAbout(change: Change, route: Route, calls: Stranded[], fallsTo: Route | undefined): string | undefined {
  const { after, comparison } = change;
  if (!calls.some(({ isCertain }) => isCertain)) return 'the calls were only inferred to reach it';
  if (fallsTo?.handler && comparison.symbols.some((it) => it.after?.id === fallsTo.handler))
    return `the handler of ${fallsTo.name} changed too, and may serve it`;
  if (after.index.outline(change.fileNow(keyOf(route)))?.errorLine !== undefined) return 'its file has a syntax error';
  const rerouting = newRerouting(change);
  if (rerouting) return `${rerouting.path}:${rerouting.line} may send the calls elsewhere`;
  if (change.onlyRemoves) return undefined;
  if (after.graph.node(route.id) && route.framework === 'nest')
    return 'its controller may be registered in a way that is not read';
  const handler = change.symbolNow(route.handler ?? '');
  const isServed = (it: Entry): boolean =>
    it.handler === handler && it.certainty === 'static' && !it.name.includes(UNKNOWN_PART);
  const isStillUsed = after.graph.incoming(handler).length > 0 && !entriesOf(after.index.surface()).some(isServed);
  if (isStillUsed) return 'its handler is still there, and may be registered in a way that is not read';
  const isInChange = (spot: Location): boolean => change.written.includes(keyOf(spot));
  const [spot] = blindSpotsOfList(after, ['route']).filter(isInChange);
  return spot && `routes may be missing at ${spot.path}:${spot.line}`;
}
