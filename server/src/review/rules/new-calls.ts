import { blindSpotsOfList } from '../../coverage/project-spots';
import type { RequestFinding } from '../../frameworks/shared/requests/findings';
import { type FileKey, keyOf, lineKeyOf, placeOnly } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import { type ClientRequest } from '../../model/surface';
import { type Change, placesOf, verdict } from '../change';
import type { Inspector } from '../inspector';

/** Above this share of unmatched requests under a prefix, the map of that prefix is evidently not whole. */
const MAX_UNMATCHED_SHARE = 0.15;

/** Calls that this change wrote, and that match no route although their path is the project's own. */
export function newCalls(change: Change, reported: ReadonlySet<string>): ReviewFinding[] {
  const { before, after } = change;
  const nameOf = ({ method, url }: ClientRequest): string => `${method} ${url}`;
  const isUnmatched = ({ routes }: ClientRequest): boolean => routes.length === 0;
  const earlier = before.index.surface().requests;
  const known = new Set(earlier.filter(isUnmatched).map(nameOf));
  const byName = new Map<string, ClientRequest[]>();
  for (const request of [...after.index.surface().requests.filter(isUnmatched), ...newStrayForms(change)])
    if (!known.has(nameOf(request)) && !reported.has(lineKeyOf(request))) addToList(byName, nameOf(request), request);
  return [...byName].flatMap(([subject, requests]): ReviewFinding[] => {
    const first = requests[0] as ClientRequest;
    const prefix = ownPrefixOf(after, first);
    if (prefix === undefined) return [];
    const siblings = earlier.filter(({ url }) => url.startsWith(prefix));
    const [spot] = blindSpotsOfList(after, ['route']);
    const doubts = [
      spot && `routes may be missing at ${spot.path}:${spot.line}`,
      siblings.filter(isUnmatched).length > MAX_UNMATCHED_SHARE * siblings.length &&
        'other calls like it match no route either',
      /[^/]\{\?\}|\{\?\}[^/]/.test(first.url) && 'part of its path is not known',
    ];
    const message = `${subject} matches no route.`;
    const remedy = 'Correct the call, or add the route.';
    const doubt = doubts.find((it) => typeof it === 'string');
    return [
      {
        rule: 'broken-request',
        subject,
        ...placeOnly(first),
        ...verdict(message, doubt),
        remedy,
        affected: placesOf(requests),
      },
    ];
  });
}

/** A form is only listed as a request while it reaches a route. */
function newStrayForms(change: Change): ClientRequest[] {
  const { before, after } = change;
  const formsIn = (state: Inspector, key: FileKey): RequestFinding[] =>
    state
      .findingsIn<RequestFinding>(key, 'request')
      .filter(({ isOptional, method, url }) => isOptional && method === 'POST' && /^\/[\w/-]+$/.test(url));
  const listed = new Set(after.index.surface().requests.map(lineKeyOf));
  return change.written.flatMap((key) => {
    const earlier = formsIn(before, change.fileBefore(key)).map(({ url }) => url);
    const added = formsIn(after, key).filter(({ url, at }) => !earlier.includes(url) && !after.isTest(at));
    const stray = added.filter(({ at }) => !listed.has(lineKeyOf(at)));
    return stray.map(({ at, url }) => ({ ...at, method: 'POST', url, routes: [] }));
  });
}

/** The first segment of a request's path, if the project has routes under it. Empty for a call of a procedure. */
function ownPrefixOf(state: Inspector, request: ClientRequest): string | undefined {
  const routes = state.index.surface().nodes.route;
  const found = state.findingsIn<RequestFinding>(keyOf(request), 'request').find(({ at }) => at.line === request.line);
  if (found?.protocol) return routes.some(({ framework }) => framework === found.protocol) ? '' : undefined;
  const prefix = /^\/[\w-]+\//.exec(request.url)?.[0];
  const isFile = /\.\w{2,5}$/.test(request.url);
  return prefix && !isFile && routes.some(({ pattern }) => pattern.startsWith(prefix)) ? prefix : undefined;
}
