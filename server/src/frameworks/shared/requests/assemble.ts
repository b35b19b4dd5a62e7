import type { Edge } from '../../../model/graph';
import { type ClientRequest, type Route, UNKNOWN_PART } from '../../../model/surface';
import { compareLocations } from '../../../text/order';
import { fillHoles, type Match, RouteMatcher } from '../../api';
import type { Framework } from '../../framework';
import { type AssemblyInput, findingsOf } from '../assembly-input';
import { withoutLessInformed } from '../traces';
import { type BaseUrlFinding, joinUrl, type RequestFinding } from './findings';

/** Hosts that stand for the project's own servers, in development or inside a cluster. */
const OWN_HOST =
  /^([\w-]+|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|.*\.(local|localhost|internal|test|example)|(.*\.)?example\.\w+|.*\{\?\}.*)(:.*)?$/;
/** An unknown part that may be any of more routes than this says nothing. */
const MAX_GUESSED_ROUTES = 8;

/** Matches each request to the routes that it reaches, in any repository. */
export function assembleRequests(
  input: AssemblyInput,
  routes: readonly Route[],
  frameworks: readonly Framework[],
): { requests: ClientRequest[]; edges: Edge[] } {
  const matcher = new RouteMatcher(routes);
  const bases = findingsOf<BaseUrlFinding>(input, 'base-url');
  const matches = new Map<string, Match | undefined>();
  const bySite = new Map<string, { request: ClientRequest; match?: Match; isGuess?: boolean }[]>();
  for (const finding of innermostNamers(findingsOf<RequestFinding>(input, 'request'))) {
    const { at, method, protocol, sharedClient, isGuess } = finding;
    const base = bases.find((it) => it.sharedClient === sharedClient && it.repo === at.repo)?.url ?? '';
    const url = fillHoles(joinUrl(base, finding.url), () => UNKNOWN_PART);
    const key = `${method} ${url} ${isGuess}`;
    if (!matches.has(key))
      matches.set(
        key,
        protocol
          ? matchByProtocol(
              frameworks.find(({ name }) => name === protocol),
              routes,
              method,
              url,
            )
          : matchUrl(matcher, method, isGuess ? UNKNOWN_PART + url : url),
      );
    const match = preferOwn(matches.get(key), at.repo);
    const request = { ...at, method: method ?? 'ANY', url, routes: match?.routes.map(({ id }) => id) ?? [] };
    const site = `${at.repo}:${at.path}:${at.line}`;
    bySite.set(site, [...(bySite.get(site) ?? []), { request, match, isGuess }]);
  }

  const requests = new Map<string, ClientRequest>();
  const edges = new Map<string, Edge>();
  for (const [site, all] of bySite) {
    // One call may build its URL in several ways; those that reach a route are the ones meant.
    const tiers = [
      all.filter((it) => it.match?.isCertain && !it.isGuess),
      all.filter((it) => it.match),
      all.filter((it) => !it.isGuess),
    ];
    for (const { request, match, isGuess } of tiers.find((tier) => tier.length > 0) ?? []) {
      const { repo, path, line, from, method, url } = request;
      requests.set(`${site} ${method} ${request.routes.join() || url}`, request);
      const certainty = match?.isCertain && !isGuess && match.routes.length === 1 ? 'static' : 'inferred';
      for (const to of request.routes)
        edges.set(`${site} ${to}`, { kind: 'requests', from, to, repo, path, line, certainty });
    }
  }
  return { requests: [...requests.values()].sort(compareLocations), edges: [...edges.values()].sort(compareLocations) };
}

/**
 * A request belongs to the call that names its URL. A wrapper that sends the same request whoever calls it keeps that
 * request; one that is told its URL leaves it to its callers.
 */
function innermostNamers(findings: RequestFinding[]): RequestFinding[] {
  const seen = new Set(findings.map(({ trace, method, url }) => `${trace} ${method} ${url}`));
  const adding = findings.filter(({ trace, method, url }) => {
    const calls = trace.split('>');
    return !calls.some((_, start) => start > 0 && seen.has(`${calls.slice(start).join('>')} ${method} ${url}`));
  });
  const guesses = adding.filter(({ isGuess }) => isGuess);
  return [...withoutLessInformed(adding.filter(({ isGuess }) => !isGuess)), ...guesses];
}

function matchUrl(matcher: RouteMatcher, method: string | undefined, url: string): Match | undefined {
  const [, host, rest = ''] = /^(?:(?:https?:|\{\?\}:?)?\/\/([^/]*))?(.*)$/s.exec(url) ?? [];
  if (host !== undefined && !OWN_HOST.test(host)) return undefined;
  const path = rest.replace(/^(\{\?\})+/, '');
  const hasUnknownBase = path !== rest || host?.endsWith(UNKNOWN_PART) || (host === undefined && !path.startsWith('/'));
  if (!/\w/.test(path) && (hasUnknownBase || path.includes(UNKNOWN_PART))) return undefined;
  // What follows a path without a slash is most likely its query.
  const paths = [...new Set([path.replace(/(?<=[^/])\{\?\}$/, ''), path])];
  const attempts: (() => Match | undefined)[] = [
    ...paths.map((it) => () => matcher.match(method, it)),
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

function guessed(match: Match | undefined): Match | undefined {
  return match && { ...match, isCertain: false };
}

function matchByProtocol(
  framework: Framework | undefined,
  routes: readonly Route[],
  method: string | undefined,
  name: string,
): Match | undefined {
  const found = framework?.matchRequest?.(routes, method, name);
  return found?.length ? { routes: found, isCertain: true } : undefined;
}

/** Where several repositories serve one path, a repository's own client most likely calls its own server. */
function preferOwn(match: Match | undefined, repo: string): Match | undefined {
  const own = match?.routes.filter((route) => route.repo === repo) ?? [];
  return match && own.length > 0 ? { ...match, routes: own } : match;
}
