import { isNeverInBrowser, isTestPath } from '../../../languages/file-kinds';
import type { Location } from '../../../model/ids';
import { NAMED_ROUTE, type Route, UNKNOWN_PART } from '../../../model/surface';
import { type Match, type RouteMatcher, serves } from '../../api';
import { prefixBefore, topFolderOf } from './agreed-bases';

/** Hosts that stand for the project's own servers, in development or inside a cluster. */
const OWN_HOST =
  /^([\w-]+|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|.*\.(local|localhost|internal|test|example)|(.*\.)?example\.\w+|.*\{\?\}.*)(:.*)?$/;
/** Where a word follows an unknown host, the slash between them is part of what is unknown. */
const HOST_AND_REST = /^(?:(?:https?:|wss?:|\{\?\}:?)?\/\/(\{\?\}(?=[a-z]+\/)|[^/]*))?(.*)$/s;
/** An unknown part that may be any of more routes than this says nothing. */
const MAX_GUESSED_ROUTES = 8;

export function matchUrl(matcher: RouteMatcher, method: string | undefined, url: string): Match | undefined {
  const [, host, rest = ''] = HOST_AND_REST.exec(url) ?? [];
  if (host !== undefined && !OWN_HOST.test(host)) return undefined;
  const path = rest.replace(/^\{\?\}(\/?\{\?\}(?=\/\w))*(\{\?\})*/, '');
  const hasUnknownBase = path !== rest || host?.endsWith(UNKNOWN_PART) || (host === undefined && !path.startsWith('/'));
  if (!/\w/.test(path) && (hasUnknownBase || path.includes(UNKNOWN_PART))) return undefined;
  // What follows a path without a slash is most likely its query.
  const paths = [...new Set([path.replace(/(?<=[^/])\{\?\}$/, ''), path])];
  const attempts: (() => Match | undefined)[] = [
    ...paths.map((it) => () => (hasUnknownBase ? matchBelowBase(matcher, method, it) : matcher.match(method, it))),
    ...(hasUnknownBase ? paths.map((it) => () => matcher.match(method, it, true)) : []),
    // Development servers often proxy `/api` to a back end that knows nothing of it.
    () => guessed(path.startsWith('/api/') ? matcher.match(method, (paths[0] ?? '').slice(4)) : undefined),
  ];
  for (const attempt of attempts) {
    const match = attempt();
    if (match && match.routes.length <= MAX_GUESSED_ROUTES) return match;
  }
  return undefined;
}

/** An unknown base may end in a tenant's id. A path's first word then belongs to a longer route, not to that parameter. */
function matchBelowBase(matcher: RouteMatcher, method: string | undefined, path: string): Match | undefined {
  const whole = matcher.match(method, path);
  const takesWordAsParameter =
    /^\/?\w/.test(path) && whole?.routes.every(({ pattern }) => /^\/\{\w+\}\//.test(pattern));
  const byEnd = takesWordAsParameter ? matcher.match(method, path, true) : undefined;
  return byEnd?.routes.every((route) => !whole?.routes.includes(route)) ? byEnd : whole;
}

function guessed(match: Match | undefined): Match | undefined {
  return match && { ...match, isCertain: false };
}

/** Where several repositories serve one path, a repository's own client most likely calls its own server. */
export function preferOwn(match: Match | undefined, repo: string): Match | undefined {
  const own = match?.routes.filter((route) => route.repo === repo) ?? [];
  return match && own.length > 0 ? { ...match, routes: own } : match;
}

/** The routes that a client with this endpoint may reach. One that none of its protocol's lies under tells nothing. */
export function routesUnder(
  routes: readonly Route[],
  protocol: string,
  endpoint: string | undefined,
): readonly Route[] {
  const isUnder = ({ pattern }: Route): boolean => pattern.includes(`${endpoint}/`);
  const isTelling = endpoint !== undefined && routes.some((it) => it.framework === protocol && isUnder(it));
  return isTelling ? routes.filter((it) => isUnder(it) || it.pattern.includes(UNKNOWN_PART)) : routes;
}

/** For a URL that names its route. A namespace before the name is only used to choose among namesakes. */
export function matchAlias(routes: readonly Route[], method: string | undefined, url: string): Match | undefined {
  const start = url.indexOf(NAMED_ROUTE);
  if (start < 0) return undefined;
  const name = url.slice(start + NAMED_ROUTE.length).replace(/\{\?\}$/, '');
  const named = (alias: string): Route[] => routes.filter((it) => it.aliases?.includes(alias) && serves(it, method));
  const exact =
    [name, name.replace(/^.*:/, '')]
      .filter((it) => it === name || it.includes('.'))
      .map(named)
      .find(({ length }) => length > 0) ?? [];
  // A blueprint's name is known, where Django's namespaces may be given from outside.
  const isOfOtherBlueprint = ({ aliases = [] }: Route): boolean =>
    /\w\./.test(name) &&
    aliases.some((it) => it.includes('.')) &&
    !aliases.some((it) => it.includes('.') && name.endsWith(`.${it}`));
  const namesakes = named(name.replace(/^.*[:.]/, '')).filter((it) => !isOfOtherBlueprint(it));
  const found = exact.length > 0 ? exact : ofNamespace(routes, namesakes, name.split(':').at(-2));
  return found.length > 0 && found.length <= MAX_GUESSED_ROUTES ? { routes: found, isCertain: true } : undefined;
}

/** A namespace that is given from outside is mostly the name of the application's folder. */
function ofNamespace(all: readonly Route[], namesakes: Route[], namespace: string | undefined): Route[] {
  const isInFolder = ({ path, aliases }: Route): boolean =>
    aliases !== undefined && path.split('/').at(-2) === namespace;
  return namespace !== undefined && namesakes.length > 1 && all.some(isInFolder)
    ? namesakes.filter(isInFolder)
    : namesakes;
}

/** A Python package may hold its server's client too, so there only a loose match is taken for another service's URL. */
export function goesElsewhere(call: Location, url: string, { routes }: Match, agreedBase?: string): boolean {
  const isInPackage = (route: Route): boolean =>
    isNeverInBrowser(call.path) &&
    !isTestPath(call.path) &&
    isNeverInBrowser(route.path) &&
    topFolderOf(call) === topFolderOf(route);
  const isLoose = (route: Route): boolean => {
    const prefix = prefixBefore(url.replace(/(?<=\w)\{\?\}$/, ''), route);
    return prefix === undefined || (prefix.includes('{') && prefix !== agreedBase);
  };
  return routes.every((route) => isSameServer(call, route) || (isInPackage(route) && isLoose(route)));
}

/** Whether a call is made by the server that has this route. Its calls to an unknown origin go elsewhere. */
export function isSameServer(call: Location, route: Route): boolean {
  if (call.repo !== route.repo || isTestPath(call.path)) return false;
  const serverOf = (path: string): string | undefined => /^(.*?\/)?(server|backend)\//.exec(path)?.[0];
  return (
    call.path === route.path || (serverOf(call.path) !== undefined && serverOf(call.path) === serverOf(route.path))
  );
}
