import type { RequestFinding } from '../../frameworks/shared/requests/findings';
import type { EndpointFinding } from '../../frameworks/shared/routing/findings';
import { finishPattern } from '../../frameworks/shared/routing/patterns';
import { keyOf, type Location } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { asRoute, type Entry, NAMED_ROUTE } from '../../model/surface';
import { count } from '../../text/plural';
import { placesOf, type Rule, verdict } from '../change';
import type { Inspector } from '../inspector';
import { clientsOf } from '../requests';

/** To these, a last slash is part of the path. A route's name leaves it out. */
const STRICT_FRAMEWORKS = ['django', 'flask'];
const OPTIONAL_SLASH = /\/\?/;

/** Calls that differ from their route by a last slash, in a way that no redirect mends. */
export const trailingSlashes: Rule = (change) => {
  const { before, after, written } = change;
  return change.keptEntries.flatMap(([was, route]): ReviewFinding[] => {
    if (!STRICT_FRAMEWORKS.includes(route.framework)) return [];
    const isCalledAnew = (): boolean => after.graph.incoming(route.id).some((it) => written.includes(keyOf(it)));
    if (!change.touches(route) && !isCalledAnew()) return [];
    const misfits = misfitCalls(after, route);
    if (misfits.length === 0) return [];
    const known = misfitCalls(before, was).map((it) => change.fileNow(keyOf(it)));
    const affected = placesOf(misfits.filter((it) => !known.includes(keyOf(it))));
    const [first] = affected;
    if (!first || after.sourceLinesWith('strict_slashes', /strict_slashes\s*=\s*False/).length > 0) return [];
    const hasSlash = endsInSlash(after, route);
    const places = count(affected.length, 'place');
    const message = hasSlash
      ? `${route.name} ends in a slash, but is called without one in ${places}. The redirect loses the method and the body.`
      : `${route.name} has no last slash, but is called with one in ${places}.`;
    const doubt = endsInSlash(before, was) === !hasSlash ? undefined : 'a client or a proxy may mend the path';
    const remedy = 'Spell the path alike at both ends.';
    return [{ rule: 'broken-request', subject: route.name, ...first, ...verdict(message, doubt), remedy, affected }];
  });
};

/** Undefined where it is served both ways, or where a prefix decides. */
function endsInSlash(state: Inspector, route: Entry): boolean | undefined {
  const endpoints = state.findingsIn<EndpointFinding>(keyOf(route), 'endpoint');
  const { pattern } = asRoute(route);
  const isOwn = ({ path, at }: EndpointFinding): boolean => {
    const end = finishPattern(path).pattern;
    return end === '/' ? at.line === route.line : pattern.endsWith(end);
  };
  const endings = new Set(
    endpoints.filter(isOwn).map(({ path }) => (/^\/*$/.test(path) ? undefined : path.endsWith('/'))),
  );
  return endings.size === 1 && !OPTIONAL_SLASH.test(state.read(keyOf(route)) ?? '') ? [...endings][0] : undefined;
}

function misfitCalls(state: Inspector, route: Entry): Location[] {
  const clients = clientsOf(state, route);
  const hasSlash = clients.length > 0 ? endsInSlash(state, route) : undefined;
  // Flask's redirect to the slash keeps the method.
  if (hasSlash === undefined || (hasSlash && route.framework === 'flask')) return [];
  const isMisfit = ({ url, method = 'GET' }: RequestFinding): boolean =>
    !url.includes(NAMED_ROUTE) && (hasSlash ? method !== 'GET' && !url.endsWith('/') : url.endsWith('/'));
  return clients.flatMap(({ at }) => {
    const requests = state.findingsIn<RequestFinding>(keyOf(at), 'request').filter((it) => it.at.line === at.line);
    return requests.every(isMisfit) ? at : [];
  });
}
