import { isNeverInBrowser, isTestPath } from '../../../languages/file-kinds';
import type { Edge } from '../../../model/graph';
import type { Location } from '../../../model/ids';
import { addToList, remembered } from '../../../model/list-map';
import { type ClientRequest, NAMED_ROUTE, type Route, UNKNOWN_PART } from '../../../model/surface';
import { compareLocations } from '../../../text/order';
import { fillHoles, type Match, RouteMatcher } from '../../api';
import type { Framework } from '../../framework';
import { type AssemblyInput, findingsOf } from '../assembly-input';
import { innerChainsOf, withoutLessInformed } from '../traces';
import { agreedBases, pathOf } from './agreed-bases';
import { type BaseUrlFinding, joinUrl, type RequestFinding } from './findings';
import { goesElsewhere, matchAlias, matchByProtocol, matchUrl, preferOwn, preferUnder } from './matching';
import { rewriteMatcher } from './rewrites';

/** Matches each request to the routes that it reaches, in any repository. */
export function assembleRequests(
  input: AssemblyInput,
  routes: readonly Route[],
  frameworks: readonly Framework[],
): { requests: ClientRequest[]; edges: Edge[] } {
  const matcher = new RouteMatcher(routes);
  const bases = findingsOf<BaseUrlFinding>(input, 'base-url');
  const matchRewritten = rewriteMatcher(input, (url, method) => matchUrl(matcher, method, url));
  const matches = new Map<string, Match | undefined>();
  const matchOf = ({ method, protocol, endpoint, isGuess }: RequestFinding, url: string): Match | undefined => {
    if (protocol) {
      const framework = frameworks.find(({ name }) => name === protocol);
      return preferUnder(matchByProtocol(framework, routes, method, url), endpoint);
    }
    if (url.includes(NAMED_ROUTE)) return matchAlias(routes, method, url);
    const full = isGuess ? UNKNOWN_PART + url : url;
    return matchUrl(matcher, method, full) ?? matchRewritten(full, method);
  };
  const cachedMatchOf = (finding: RequestFinding, url: string): Match | undefined =>
    remembered(matches, `${finding.method} ${url} ${finding.isGuess} ${finding.endpoint}`, () => matchOf(finding, url));
  const sent = innermostNamers(findingsOf<RequestFinding>(input, 'request')).map((finding) => {
    const { at, sharedClient } = finding;
    const base = bases.find((it) => it.sharedClient === sharedClient && it.repo === at.repo)?.url ?? '';
    const written = fillHoles(joinUrl(base, finding.url), () => UNKNOWN_PART);
    const lacksBase = needsBase(at, written) && cachedMatchOf(finding, written) === undefined;
    const url = lacksBase ? UNKNOWN_PART + written : written;
    const hasUnknownBase = url.startsWith(UNKNOWN_PART) && !finding.protocol && !finding.isGuess;
    return { finding, at, url, hasUnknownBase, match: cachedMatchOf(finding, url) };
  });
  const agreedBaseOf = agreedBases(sent.filter(({ hasUnknownBase }) => hasUnknownBase));
  const bySite = new Map<string, { request: ClientRequest; match?: Match; isGuess?: boolean }[]>();
  for (const { finding, at, url, hasUnknownBase, match: asWritten } of sent) {
    const { method, isGuess } = finding;
    const agreedBase = hasUnknownBase && !asWritten?.isCertain ? agreedBaseOf(at) : undefined;
    const underBase = agreedBase === undefined ? undefined : cachedMatchOf(finding, agreedBase + pathOf(url));
    const found = preferOwn(underBase?.isCertain ? underBase : asWritten, at.repo);
    const isOutbound = url.startsWith(UNKNOWN_PART) && found !== undefined && goesElsewhere(at, url, found);
    const match = isOutbound ? undefined : found;
    // The front end's own pages, and files, are requested by their paths too.
    if (finding.isOptional && !match) continue;
    const request = { ...at, method: method ?? 'ANY', url, routes: match?.routes.map(({ id }) => id) ?? [] };
    const site = `${at.repo}:${at.path}:${at.line}`;
    addToList(bySite, site, { request, match, isGuess });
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
      if (!isTestPath(path)) requests.set(`${site} ${method} ${request.routes.join() || url}`, request);
      const certainty = match?.isCertain && !isGuess && match.routes.length === 1 ? 'static' : 'inferred';
      for (const to of request.routes)
        edges.set(`${site} ${to}`, { kind: 'requests', from, to, repo, path, line, certainty });
    }
  }
  return { requests: [...requests.values()].sort(compareLocations), edges: [...edges.values()].sort(compareLocations) };
}

/** Python has no page that a path could be relative to, so its client was given a base somewhere. */
function needsBase({ path }: Location, url: string): boolean {
  return isNeverInBrowser(path) && !isTestPath(path) && url.startsWith('/');
}

/**
 * A request belongs to the call that names its URL. A wrapper that sends the same request whoever calls it keeps that
 * request; one that is told its URL leaves it to its callers.
 */
function innermostNamers(findings: RequestFinding[]): RequestFinding[] {
  const seen = new Set(findings.map(({ trace, method, url }) => `${trace} ${method} ${url}`));
  const passedOn = new Set<string>();
  const adding = findings.filter(({ trace, method, url }) => {
    const inner = innerChainsOf(trace)
      .map((chain) => `${chain} ${method} ${url}`)
      .find((it) => seen.has(it));
    if (inner !== undefined) passedOn.add(inner);
    return inner === undefined;
  });
  // Where one caller adds nothing, the wrapper's own request stands for it, whatever others tell the wrapper.
  const isNeeded = ({ trace, method, url }: RequestFinding): boolean =>
    /^\/\w/.test(url) && passedOn.has(`${trace} ${method} ${url}`);
  const guesses = adding.filter(({ isGuess }) => isGuess);
  return [
    ...withoutLessInformed(
      adding.filter(({ isGuess }) => !isGuess),
      isNeeded,
    ),
    ...guesses,
  ];
}
