import type { Location } from '../../../model/ids';
import { remembered } from '../../../model/list-map';
import { type Route, UNKNOWN_PART } from '../../../model/surface';
import { type Match, routeShape } from '../../api';

/** Fewer paths may end like the routes under one prefix by chance. */
const MIN_AGREEING_PATHS = 5;

export interface LooseRequest {
  at: Location;
  url: string;
  match: Match | undefined;
}

/**
 * A client's base URL is often set from outside, and holds the prefix that its routes share. Gives the prefix that
 * many paths of a request's folder agree on, if there is one.
 */
export function agreedBases(requests: readonly LooseRequest[]): (at: Location) => string | undefined {
  const pathsByFolder = new Map<string, Map<string, Set<string>>>();
  for (const { at, url, match } of requests) {
    const [route, ...others] = match?.routes ?? [];
    const prefix = route && others.length === 0 ? prefixBefore(url, route) : undefined;
    if (prefix === undefined) continue;
    const pathsByPrefix = remembered(pathsByFolder, topFolderOf(at), () => new Map<string, Set<string>>());
    remembered(pathsByPrefix, prefix, () => new Set<string>()).add(url);
  }
  const bases = new Map(Array.from(pathsByFolder, ([folder, pathsByPrefix]) => [folder, majorityOf(pathsByPrefix)]));
  return (at) => bases.get(topFolderOf(at));
}

function majorityOf(pathsByPrefix: Map<string, Set<string>>): string | undefined {
  const total = [...pathsByPrefix.values()].reduce((sum, paths) => sum + paths.size, 0);
  const isAgreed = (paths: Set<string>): boolean => paths.size >= MIN_AGREEING_PATHS && paths.size > total / 2;
  return [...pathsByPrefix].find(([, paths]) => isAgreed(paths))?.[0] || undefined;
}

/** `/api/{}` for `{?}/users` and `/api/{team}/users`. Undefined unless the route ends in exactly the URL's path. */
export function prefixBefore(url: string, { pattern }: Route): string | undefined {
  const path = routeShape(pathOf(url)).replace(/\/$/, '');
  const shape = routeShape(pattern).replace(/\/$/, '');
  return path !== '' && shape.endsWith(path) ? shape.slice(0, -path.length) : undefined;
}

/** What follows a URL's unknown base. */
export function pathOf(url: string): string {
  const rest = url.startsWith(UNKNOWN_PART) ? url.slice(UNKNOWN_PART.length) : url;
  return rest.startsWith('/') ? rest : `/${rest}`;
}

export function topFolderOf({ repo, path }: Location): string {
  return `${repo}:${path.includes('/') ? path.split('/', 1)[0] : ''}`;
}
