import { isNeverInBrowser, isTestPath } from '../../../languages/file-kinds';
import type { Location } from '../../../model/ids';
import { remembered } from '../../../model/list-map';
import { NAMED_ROUTE, type Route, UNKNOWN_PART } from '../../../model/surface';
import { fillHoles, type Match, RouteMatcher } from '../../api';
import type { Framework } from '../../framework';
import { type AssemblyInput, findingsOf } from '../assembly-input';
import { agreedBases, pathOf } from './agreed-bases';
import { type BaseUrlFinding, joinUrl, type RequestFinding } from './findings';
import { goesElsewhere, matchAlias, matchUrl, preferOwn, routesUnder } from './matching';
import { rewriteMatcher } from './rewrites';

const UNKNOWN_HOST = /^\w+:\/\/\{\?\}/;

interface ResolvedRequest {
  finding: RequestFinding;
  url: string;
  match: Match | undefined;
}

/** Gives each request its whole URL, and the routes that it reaches. */
export function resolveRequests(
  findings: readonly RequestFinding[],
  input: AssemblyInput,
  routes: readonly Route[],
  frameworks: readonly Framework[],
): ResolvedRequest[] {
  const matchOf = requestMatcher(input, routes, frameworks);
  const bases = findingsOf<BaseUrlFinding>(input, 'base-url');
  const asWritten = findings.map((finding) => {
    const { at, sharedClient } = finding;
    const base = bases.find((it) => it.sharedClient === sharedClient && it.repo === at.repo)?.url ?? '';
    const written = fillHoles(joinUrl(base, finding.url), () => UNKNOWN_PART);
    const lacksBase = needsBase(at, written) && matchOf(finding, written) === undefined;
    const url = lacksBase ? UNKNOWN_PART + written : written;
    const hasUnknownBase = url.startsWith(UNKNOWN_PART) && !finding.protocol && !finding.isGuess;
    return { finding, at, url, hasUnknownBase, match: matchOf(finding, url) };
  });
  const agreedBaseOf = agreedBases(asWritten.filter(({ hasUnknownBase }) => hasUnknownBase));
  return asWritten.map(({ finding, at, url, hasUnknownBase, match }) => {
    const agreedBase = hasUnknownBase && !match?.isCertain ? agreedBaseOf(at) : undefined;
    const underBase = agreedBase === undefined ? undefined : matchOf(finding, agreedBase + pathOf(url));
    const found = preferOwn(underBase?.isCertain ? underBase : match, at.repo);
    const hasUnknownOrigin = url.startsWith(UNKNOWN_PART) || (UNKNOWN_HOST.test(url) && !found?.isCertain);
    const isOutbound = hasUnknownOrigin && found !== undefined && goesElsewhere(at, url, found, agreedBase);
    return { finding, url, match: isOutbound ? undefined : found };
  });
}

function requestMatcher(
  input: AssemblyInput,
  routes: readonly Route[],
  frameworks: readonly Framework[],
): (finding: RequestFinding, url: string) => Match | undefined {
  const matcher = new RouteMatcher(routes);
  const matchRewritten = rewriteMatcher(input, (url, method) => matchUrl(matcher, method, url));
  const matches = new Map<string, Match | undefined>();
  const matchOf = ({ method, protocol, endpoint, isGuess }: RequestFinding, url: string): Match | undefined => {
    if (protocol) {
      const framework = frameworks.find(({ name }) => name === protocol);
      const found = framework?.matchRequest?.(routesUnder(routes, protocol, endpoint), method, url, input) ?? [];
      return found.length > 0 ? { routes: found, isCertain: true } : undefined;
    }
    if (url.includes(NAMED_ROUTE)) return matchAlias(routes, method, url);
    const full = isGuess ? UNKNOWN_PART + url : url;
    return matchUrl(matcher, method, full) ?? matchRewritten(full, method);
  };
  return (finding, url) =>
    remembered(matches, `${finding.method} ${url} ${finding.isGuess} ${finding.endpoint}`, () => matchOf(finding, url));
}

/** Outside a browser there is no page that a path could be relative to, so the client was given a base somewhere. */
function needsBase({ path }: Location, url: string): boolean {
  return isNeverInBrowser(path) && !isTestPath(path) && url.startsWith('/');
}
