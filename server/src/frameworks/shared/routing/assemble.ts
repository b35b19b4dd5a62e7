import type { Edge } from '../../../model/graph';
import { lineKeyOf, type NodeId, splitSymbolId, surfaceId } from '../../../model/ids';
import { addToList } from '../../../model/list-map';
import { type Guard, type Route, type Surface, UNKNOWN_PART } from '../../../model/surface';
import { compareLocations, compareText } from '../../../text/order';
import { routeShape } from '../../api';
import type { Framework } from '../../framework';
import { type AssemblyInput, findingsOf } from '../assembly-input';
import { guardsOfRoute } from '../guards/assemble';
import { guardNames } from '../guards/describe';
import { mountedAt } from '../guards/picking/assemble';
import { isInLoop, withoutLessInformed } from '../traces';
import type { EndpointFinding, GlobalGuardFinding, MiddlewareFinding, StrategyFinding } from './findings';
import { middlewareFor } from './middleware-paths';
import { Mounts, type Placement } from './mounts';
import { finishPattern } from './patterns';
import { assembleHooks } from './request-hooks';

const AT_ROOT: Placement[] = [{ prefix: '', middleware: [], guards: [], narrower: [], isServed: true }];

/** Gives every endpoint its full paths and its guards. */
export function assembleRoutes(
  input: AssemblyInput,
  frameworks: readonly Framework[],
): Pick<Surface, 'guards' | 'hooks' | 'edges'> & { routes: Route[]; bySharedHandler: Map<string, NodeId[]> } {
  const mounts = new Mounts(input);
  const globalGuards = findingsOf<GlobalGuardFinding>(input, 'global-guard');
  const found = withoutLessInformed(findingsOf<EndpointFinding>(input, 'endpoint'), ({ router }) =>
    mounts.isMounted(router ?? ''),
  );
  const joined = frameworks.flatMap((framework) => framework.assembleEndpoints?.(input) ?? []);
  const placements = new Map<string, Placement[]>();
  const endpoints = new Map<Route, EndpointFinding>();
  const guardsByRoute = new Map<Route, Guard[]>();
  for (const endpoint of [...found, ...joined]) {
    const { router, method, path, at, framework, handler } = endpoint;
    if (router !== undefined && !placements.has(router)) placements.set(router, mounts.placements(router));
    const before = router === undefined ? [] : mounts.middlewareBefore(router, path, at, method);
    const guardsOf = ({ spared, guards }: MiddlewareFinding): Guard[] =>
      spared?.some((alias) => endpoint.aliases?.includes(alias)) ? [] : guards;
    const nearby = before.filter((it) => !it.at || it.at.path === at.path);
    const runs = [...nearby, endpoint].flatMap((it) => it.runs ?? []);
    for (const { prefix, middleware, guards, narrower, isServed } of placements.get(router ?? '') ?? AT_ROOT) {
      const { pattern, unknownEnv } = finishPattern(prefix + path);
      const name = `${method} ${pattern}`;
      const above = middlewareFor(narrower, prefix + path, method);
      const inherited = endpoint.liftsGuards
        ? []
        : [...guards, ...above.flatMap(guardsOf), ...mountedAt(prefix, before.flatMap(guardsOf))];
      const allGuards = guardsOfRoute(endpoint, pattern, inherited, globalGuards);
      const route: Route = {
        id: surfaceId('route', at.repo, name),
        kind: 'route',
        name,
        method,
        pattern,
        ...at,
        framework,
        handler,
        middleware: [
          ...new Set([...middleware, ...[...above, ...before].flatMap((it) => it.names), ...endpoint.middleware]),
        ],
        guards: guardNames(allGuards),
        certainty: isServed && !endpoint.isGuess ? 'static' : 'inferred',
        unknownEnv,
        aliases: endpoint.aliases,
      };
      endpoints.set(route, { ...endpoint, runs });
      guardsByRoute.set(route, allGuards);
    }
  }

  const strategies = findingsOf<StrategyFinding>(input, 'strategy');
  const strategiesNamed = (name: string, repo: string): NodeId[] =>
    strategies.flatMap((it) => (it.name === name && it.repo === repo ? it.code : []));
  const routes = new Map<string, Route>();
  const edges = new Map<string, Edge>();
  const bySharedHandler = new Map<string, NodeId[]>();
  const inCode = new Set([...endpoints].flatMap(([{ id }, { isDescribed }]) => (isDescribed ? [] : routeShape(id))));
  const recognized = [...endpoints.values()].filter(({ isFallback }) => !isFallback);
  const linesRead = new Set(recognized.map(({ at }) => lineKeyOf(at)));
  const isSuperseded = (route: Route, { isDescribed, isFallback }: EndpointFinding): boolean | undefined =>
    isFallback ? linesRead.has(lineKeyOf(route)) : isDescribed && inCode.has(routeShape(route.id));
  const counted = [...endpoints].flatMap(([route, endpoint]) => (isSuperseded(route, endpoint) ? [] : route));
  for (const route of bestInformed(counted, endpoints).sort(compareLocations)) {
    const { id, handler: to, repo, path, line, certainty } = route;
    // Alternative handlers of one route each get an edge; the route is listed once.
    const listed = routes.get(id);
    if (!listed || isOpenNamesake(route, listed, input.packages)) routes.set(id, route);
    // Each branch of a setting may give the path a name of its own.
    if (listed?.aliases && route.aliases)
      listed.aliases = route.aliases = [...new Set([...listed.aliases, ...route.aliases])];
    const { readOnlyFor, skips, runs = [], mayRun = [], sharedHandlers = [] } = endpoints.get(route) ?? {};
    for (const name of sharedHandlers) addToList(bySharedHandler, name, id);
    const sure = runs.flatMap((it) => (splitSymbolId(it) ? it : strategiesNamed(it, repo)));
    for (const code of [...sure, ...mayRun].filter((it) => it !== to)) {
      const edge: Edge = { kind: 'middleware', from: id, to: code, repo, path, line, certainty };
      edges.set(`${id} before ${code}`, sure.includes(code) ? edge : { ...edge, certainty: 'inferred' });
    }
    if (to)
      edges.set(`${id} ${to}`, { kind: 'handles', from: id, to, repo, path, line, certainty, readOnlyFor, skips });
  }
  return {
    routes: [...routes.values()].sort(
      (a, b) => compareText(a.repo, b.repo) || compareText(a.pattern, b.pattern) || compareText(a.method, b.method),
    ),
    guards: Array.from(routes.values(), (route) => [route.id, guardsByRoute.get(route) ?? []]),
    hooks: assembleHooks(input, mounts),
    edges: [...edges.values()],
    bySharedHandler,
  };
}

/** Two applications of one repository may serve the same path. The open one must not hide behind the other's guard. */
function isOpenNamesake(route: Route, listed: Route, packages: AssemblyInput['packages']): boolean {
  if (route.guards.length > 0 || listed.guards.length === 0) return false;
  const folders = packages.filter(({ repo }) => repo === route.repo).map(({ path }) => path.replace(/[^/]*$/, ''));
  return folders.some((it) => route.path.startsWith(it) !== listed.path.startsWith(it));
}

/** A registration that is seen with its whole path is not listed again with an unknown part, but for another round of its loop. */
function bestInformed(routes: Route[], endpoints: ReadonlyMap<Route, EndpointFinding>): Route[] {
  const siteOf = (route: Route): string =>
    `${lineKeyOf(endpoints.get(route)?.addedAt ?? route)} ${route.framework} ${route.method}`;
  const isWhole = ({ pattern, certainty, unknownEnv }: Route): boolean =>
    certainty === 'static' && (unknownEnv !== undefined || !pattern.includes(UNKNOWN_PART));
  const settled = new Set(routes.filter(isWhole).map(siteOf));
  const isOwnRound = (route: Route): boolean => route.certainty === 'static' && isInLoop(endpoints.get(route)?.trace);
  return routes.filter((route) => isWhole(route) || isOwnRound(route) || !settled.has(siteOf(route)));
}
