import { blindSpotsOfList } from '../../coverage/project-spots';
import type { RequestFinding } from '../../frameworks/shared/requests/findings';
import type { LinkFinding } from '../../frameworks/shared/requests/links';
import { matchAlias } from '../../frameworks/shared/requests/matching';
import { fillHoles } from '../../graph/evaluator/text';
import { RouteMatcher } from '../../graph/route-matching';
import type { Edge } from '../../model/graph';
import { type FileKey, keyOf, lineKeyOf, placeOnly, splitSymbolId } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { entriesByUrl, NAMED_ROUTE, type Route, UNKNOWN_PART } from '../../model/surface';
import { wordsOf } from '../../text/words';
import { type Change, placesOf, verdict } from '../change';
import type { Inspector } from '../inspector';

const LEADING_PARAMETER = /^\/\{\w+\}(?=\/)/;

type Asking = RequestFinding | LinkFinding;

/** A call in one state, with the entries that its line reaches. */
interface Reaching {
  asking: Asking;
  reached: { route: Route; edge: Edge }[];
}

/** Calls that reached an entry, and were edited to ask for something that no entry answers. */
export function editedCalls(change: Change, reported: ReadonlySet<string>): ReviewFinding[] {
  const { before, after } = change;
  const [old, now] = [new CallReader(before), new CallReader(after)];
  return change.written.flatMap((key) => {
    const [had, has] = [old.callsIn(change.fileBefore(key)), now.callsIn(key)];
    const replaced = withoutKept(had, has).filter((it) => old.isAnswered(it));
    const lost = withoutKept(has, had).filter((it) => !now.mayBeAnswered(it) && !reported.has(lineKeyOf(it.asking.at)));
    return lost.flatMap((call) => {
      const earlier = replaced.find(({ asking }) => isEditOf(change, call.asking, asking));
      return earlier ? findingFor(change, call, earlier) : [];
    });
  });
}

class CallReader {
  private readonly routes: Route[];
  /** Middleware mostly fills in a leading parameter, such as the locale. */
  private readonly belowParameter: RouteMatcher;

  constructor(private readonly state: Inspector) {
    this.routes = entriesByUrl(state.index.surface());
    const nested = this.routes.filter(({ pattern }) => LEADING_PARAMETER.test(pattern));
    this.belowParameter = new RouteMatcher(
      nested.map((it) => ({ ...it, pattern: it.pattern.replace(LEADING_PARAMETER, '') })),
    );
  }

  callsIn(key: FileKey): Reaching[] {
    const { state, routes } = this;
    const askings = state.findingsIn<Asking>(key, 'request', 'link').filter(({ at }) => !state.isTest(at));
    return askings.map((asking) => {
      const edges = state.graph.outgoing(asking.at.from).filter(({ line }) => line === asking.at.line);
      const reached = edges.flatMap((edge) =>
        routes.filter(({ id }) => id === edge.to).map((route) => ({ route, edge })),
      );
      return { asking, reached };
    });
  }

  mayBeAnswered(call: Reaching): boolean {
    const isLink = call.asking.kind === 'link';
    return this.isAnswered(call) || (isLink && this.belowParameter.match('GET', urlOf(call.asking)) !== undefined);
  }

  /** What serves every path, as the page of a single-page application does, answers nothing in particular. */
  isAnswered({ asking, reached }: Reaching): boolean {
    if (asking.url.includes(NAMED_ROUTE)) return matchAlias(this.routes, undefined, urlOf(asking)) !== undefined;
    return reached.some(({ route }) => !/^\/(\*|\{\w*\*\})$/.test(route.pattern));
  }
}

function urlOf({ url }: Asking): string {
  return fillHoles(url, () => UNKNOWN_PART);
}

function subjectOf(asking: Asking): string {
  const url = urlOf(asking);
  if (url.includes(NAMED_ROUTE)) return url.slice(url.indexOf(NAMED_ROUTE) + NAMED_ROUTE.length);
  return asking.kind === 'link' ? url : `${asking.method ?? 'ANY'} ${url}`;
}

/** Each of the others stands for one call of its kind in its function. */
function withoutKept(calls: readonly Reaching[], others: readonly Reaching[]): Reaching[] {
  const identityOf = ({ asking }: Reaching): string =>
    `${splitSymbolId(asking.at.from)?.qualifiedName} ${asking.kind} ${subjectOf(asking)}`;
  const left = others.map(identityOf);
  return calls.filter((call) => {
    const at = left.indexOf(identityOf(call));
    if (at >= 0) left.splice(at, 1);
    return at < 0;
  });
}

/** It stands in the same function, and begins as the old one did: with the same origin, or as a name. */
function isEditOf(change: Change, now: Asking, old: Asking): boolean {
  const originOf = (asking: Asking): string =>
    asking.url.includes(NAMED_ROUTE) ? NAMED_ROUTE : (/^(\w+:\/\/)?[^/]*\//.exec(urlOf(asking))?.[0] ?? '');
  const holes = (asking: Asking): number => urlOf(asking).split(UNKNOWN_PART).length;
  const isFile = /\.\w{2,5}$/.test(now.url) && !now.url.includes(NAMED_ROUTE);
  const isAlike = originOf(now) === originOf(old) && holes(now) <= holes(old) && now.kind === old.kind;
  return isAlike && !isFile && change.symbolNow(old.at.from) === now.at.from;
}

function findingFor(change: Change, { asking, reached }: Reaching, earlier: Reaching): ReviewFinding {
  const subject = subjectOf(asking);
  const fate = asking.url.includes(NAMED_ROUTE) ? 'is the name of no route' : 'matches no route';
  const outcome = reached[0] ? `, and would reach ${reached[0].route.name}` : '';
  return {
    rule: 'broken-request',
    subject,
    ...placeOnly(asking.at),
    ...verdict(`${subject} ${fate}${outcome}.`, doubtAbout(change, asking, earlier)),
    remedy: `Ask for ${subjectOf(earlier.asking)} again, or add the route.`,
    affected: placesOf([asking.at]),
  };
}

function doubtAbout({ after, written }: Change, asking: Asking, earlier: Reaching): string | undefined {
  if (!earlier.reached.some(({ edge }) => edge.certainty === 'static'))
    return 'the old call was only inferred to reach one';
  const spot = blindSpotsOfList(after, ['route']).find((it) => written.includes(keyOf(it)));
  if (spot) return `routes may be missing at ${spot.path}:${spot.line}`;
  // A library's routes, and another server's, mostly begin with a word of their own.
  const [first, firstBefore] = [asking, earlier.asking].map(
    (it) => wordsOf(urlOf(it).replace(NAMED_ROUTE, ''))[0] ?? '',
  );
  return firstBefore && first?.startsWith(firstBefore) ? undefined : 'a library or another server may answer it';
}
