import { isTestPath } from '../../../languages/file-kinds';
import type { Edge } from '../../../model/graph';
import { lineKeyOf } from '../../../model/ids';
import { addToList } from '../../../model/list-map';
import { type ClientRequest, type Route, UNKNOWN_PART } from '../../../model/surface';
import { compareLocations } from '../../../text/order';
import { fillHoles, HOLE, type Match } from '../../api';
import type { Framework } from '../../framework';
import { type AssemblyInput, findingsOf } from '../assembly-input';
import { innerChainsOf, startOfChain, withoutLessInformed } from '../traces';
import type { RequestFinding } from './findings';
import { resolveRequests } from './resolve';

const BASE_URL = /^(https?:|\{\?\})|\/(api|v\d+)\/?$/;

interface Matched {
  request: ClientRequest;
  match?: Match;
  isGuess?: boolean;
}

/** Matches each request to the routes that it reaches, in any repository. */
export function assembleRequests(
  input: AssemblyInput,
  routes: readonly Route[],
  frameworks: readonly Framework[],
): { requests: ClientRequest[]; edges: Edge[] } {
  const findings = innermostNamers(withBasesInPlace(findingsOf<RequestFinding>(input, 'request')));
  const byCall = new Map<string, Matched[]>();
  for (const { finding, url, match } of resolveRequests(findings, input, routes, frameworks)) {
    const { at, method, isGuess } = finding;
    // The front end's own pages, and files, are requested by their paths too.
    if (finding.isOptional && !match) continue;
    const request = { ...at, method: method ?? 'ANY', url, routes: match?.routes.map(({ id }) => id) ?? [] };
    addToList(byCall, startOfChain(finding.trace), { request, match, isGuess });
  }

  const requests = new Map<string, ClientRequest>();
  const edges = new Map<string, Edge>();
  for (const all of byCall.values()) {
    // One call may build its URL in several ways; those that reach a route are the ones meant.
    const tiers = [
      all.filter((it) => it.match?.isCertain && !it.isGuess),
      all.filter((it) => it.match),
      all.filter((it) => !it.isGuess),
    ];
    const meant = tiers.find((tier) => tier.length > 0) ?? [];
    for (const { request, match, isGuess } of meant.filter((it) => !lacksParameter(it, meant))) {
      const { repo, path, line, from, method, url } = request;
      const site = lineKeyOf(request);
      if (!isTestPath(path)) requests.set(`${site} ${method} ${request.routes.join() || url}`, request);
      const certainty = match?.isCertain && !isGuess && match.routes.length === 1 ? 'static' : 'inferred';
      for (const to of request.routes)
        edges.set(`${site} ${to}`, { kind: 'requests', from, to, repo, path, line, certainty });
    }
  }
  return { requests: [...requests.values()].sort(compareLocations), edges: [...edges.values()].sort(compareLocations) };
}

/** Where `/files/{?}/preview` is built with its id left out, the word `preview` is taken for the id of `/files/{id}`. */
function lacksParameter({ request: { url }, match }: Matched, ofSameCall: readonly Matched[]): boolean {
  const isShortened = ({ request: other }: Matched): boolean =>
    other.url !== url && other.url.replace(`/${UNKNOWN_PART}/`, '/') === url;
  const lastWord = /[\w-]+(?=\/?$)/.exec(url)?.[0];
  return (
    lastWord !== undefined &&
    ofSameCall.some(isShortened) &&
    match?.routes.every(({ pattern }) => !pattern.endsWith(lastWord)) === true
  );
}

/** `new Client(baseUrl)` only completes the requests that the client's own code names, so they stay there. */
function withBasesInPlace(findings: RequestFinding[]): RequestFinding[] {
  const byTrace = new Map(findings.map((it) => [it.trace, it]));
  return findings.map((finding) => {
    if (!finding.isOfConstruction) return finding;
    const inner = innerChainsOf(finding.trace).flatMap((chain) => byTrace.get(chain) ?? [])[0];
    const path = fillHoles(inner?.url ?? '', (_variable, offset) => (offset === 0 ? '' : HOLE));
    const base = finding.url.endsWith(path) && /\w/.test(path) ? finding.url.slice(0, -path.length) : '';
    const isBase = BASE_URL.test(fillHoles(base, () => UNKNOWN_PART));
    return inner && isBase ? { ...finding, at: inner.at } : finding;
  });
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
