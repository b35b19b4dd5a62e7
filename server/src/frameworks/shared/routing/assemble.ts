import type { Edge } from '../../../model/graph';
import { routeId } from '../../../model/ids';
import { type Route, type Screen, UNKNOWN_PART } from '../../../model/surface';
import { compareLocations, compareText } from '../../../text/order';
import type { Framework } from '../../framework';
import { type AssemblyInput, findingsOf } from '../assembly-input';
import { withoutLessInformed } from '../traces';
import type { EndpointFinding, ScreenFinding } from './findings';
import { Mounts, type Placement } from './mounts';
import { finishPattern } from './patterns';

const AT_ROOT: Placement[] = [{ prefix: '', middleware: [], isServed: true }];

/** Gives every endpoint its full paths. */
export function assembleRoutes(
  input: AssemblyInput,
  frameworks: readonly Framework[],
): { routes: Route[]; screens: Screen[]; edges: Edge[] } {
  const mounts = new Mounts(input);
  const found = withoutLessInformed(findingsOf<EndpointFinding>(input, 'endpoint'), ({ router }) =>
    mounts.isMounted(router ?? ''),
  );
  const placements = new Map<string, Placement[]>();
  const joined = frameworks.flatMap((framework) => framework.assembleEndpoints?.(input) ?? []);
  const candidates = [...found, ...joined].flatMap((endpoint) => {
    const { router, method, path, at, framework, handler } = endpoint;
    if (router !== undefined && !placements.has(router)) placements.set(router, mounts.placements(router));
    const own = [...(router === undefined ? [] : mounts.middlewareBefore(router, path, at)), ...endpoint.middleware];
    return (placements.get(router ?? '') ?? AT_ROOT).map(({ prefix, middleware, isServed }): Route => {
      const { pattern, unknownEnv } = finishPattern(prefix + path);
      const certainty = isServed && !endpoint.isGuess ? 'static' : 'inferred';
      const names = [...new Set([...middleware, ...own])];
      return {
        id: routeId(at.repo, method, pattern),
        method,
        pattern,
        ...at,
        framework,
        handler,
        middleware: names,
        certainty,
        unknownEnv,
      };
    });
  });

  const routes = new Map<string, Route>();
  const edges = new Map<string, Edge>();
  for (const route of bestInformed(candidates).sort(compareLocations)) {
    const { id, handler, repo, path, line, certainty } = route;
    // Alternative handlers of one route each get an edge; the route is listed once.
    if (!routes.has(id)) routes.set(id, route);
    if (handler) edges.set(`${id} ${handler}`, { kind: 'handles', from: id, to: handler, repo, path, line, certainty });
  }
  const screens = findingsOf<ScreenFinding>(input, 'screen').map(({ kind: _kind, ...screen }) => screen);
  return {
    routes: [...routes.values()].sort(
      (a, b) => compareText(a.repo, b.repo) || compareText(a.pattern, b.pattern) || compareText(a.method, b.method),
    ),
    screens,
    edges: [...edges.values()],
  };
}

/** A registration that is seen with its whole path is not listed again with an unknown part. */
function bestInformed(routes: Route[]): Route[] {
  const siteOf = ({ repo, path, line, method }: Route): string => `${repo}:${path}:${line} ${method}`;
  const isWhole = ({ pattern, certainty, unknownEnv }: Route): boolean =>
    certainty === 'static' && (unknownEnv !== undefined || !pattern.includes(UNKNOWN_PART));
  const settled = new Set(routes.filter(isWhole).map(siteOf));
  return routes.filter((route) => isWhole(route) || !settled.has(siteOf(route)));
}
