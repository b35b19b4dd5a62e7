import { declaredMember, externalBases } from '../../frameworks/api';
import { METHODS } from '../../frameworks/shared/routing/exported-handlers';
import { writtenName } from '../../frameworks/shared/routing/handlers';
import { plainTextsIn } from '../../frameworks/shared/values';
import { methodsSingledOut } from '../../languages/method-arms';
import type { SymbolNode } from '../../model/graph';
import { keyOf, lineKeyOf, type Location } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { asRoute, type Entry } from '../../model/surface';
import { count } from '../../text/plural';
import { placesOf, type Rule, verdict } from '../change';
import type { Inspector } from '../inspector';

/** The methods that a handler is seen to serve. */
interface Served {
  methods: string[];
  /** They are only those that it has a branch for. */
  areTested?: true;
}

/** These bases bring no method of their own. */
const BARE_VIEW = /\b(View|APIView|GenericAPIView|\w*RequiredMixin|UserPassesTestMixin)\b/;
const FOLLOWED_LINK = /^(?!.*\b(data|hx)-).*(<a\s[^>]*href=|\bredirect\()/;
const METHODS_BY_DECORATOR: Record<string, string[] | undefined> = {
  require_POST: ['POST'],
  require_GET: ['GET'],
  require_safe: ['GET'],
};

/** A route for any method keeps its name where its handler stops serving one. */
export const refusedMethods: Rule = (change) =>
  change.keptEntries.flatMap(([was, route]): ReviewFinding[] => {
    if (asRoute(route).method !== 'ANY' || !change.touches(route)) return [];
    const [old, now] = [servedBy(change.before, was), servedBy(change.after, route)];
    if (!now || (now.areTested && !old)) return [];
    const lost = (old?.methods ?? METHODS).filter((method) => !now.methods.includes(method));
    const requests = change.after.index.surface().requests.filter(({ routes }) => routes.join() === route.id);
    return lost.flatMap((method) => {
      const affected = placesOf([
        ...requests.filter((it) => it.method === method),
        ...(method === 'GET' ? anchorsTo(change.after, route) : []),
      ]);
      if (affected.length === 0) return [];
      const subject = `${method} ${asRoute(route).pattern}`;
      const message = `The handler of ${route.name} no longer serves ${method}, which is still sent from ${count(affected.length, 'place')}.`;
      const doubt = doubtAbout(change.after, route, now, affected);
      const remedy = 'Serve it again, or change the calls.';
      return {
        rule: 'broken-request',
        subject,
        ...(affected[0] as Location),
        ...verdict(message, doubt),
        remedy,
        affected,
      };
    });
  });

/** Other places that name a route, such as a `data-` attribute, may be used with any method. */
function anchorsTo(state: Inspector, route: Entry): Location[] {
  const links = state.graph.incoming(route.id).filter((it) => it.kind === 'navigates' && !state.isTest(it));
  return links.filter((it) => FOLLOWED_LINK.test(state.lineAt(it) ?? ''));
}

function doubtAbout({ graph }: Inspector, route: Entry, served: Served, calls: Location[]): string | undefined {
  if (served.areTested) return 'code outside its branches may serve it';
  const certain = new Set(graph.incoming(route.id).flatMap((it) => (it.certainty === 'static' ? lineKeyOf(it) : [])));
  return calls.some((it) => certain.has(lineKeyOf(it))) ? undefined : 'the calls were only inferred to reach it';
}

function servedBy(state: Inspector, route: Entry): Served | undefined {
  const handler = state.index.symbol(route.handler ?? '');
  if (!handler) return undefined;
  return handler.kind === 'class' ? servedByClass(state, handler) : servedByFunction(state, handler);
}

function servedByClass(state: Inspector, view: SymbolNode): Served | undefined {
  const { file, evaluator } = state.tracer(keyOf(view)) ?? {};
  const index = file?.code.classes.findIndex(({ symbol }) => symbol === view.qualifiedName) ?? -1;
  if (!file || !evaluator || index < 0) return undefined;
  const value = evaluator.classAt(evaluator.moduleFrame(file), index);
  const bases = externalBases(evaluator, value);
  if (bases.length === 0 || !bases.every(({ path }) => BARE_VIEW.test(path))) return undefined;
  const declares = (name: string): boolean => declaredMember(evaluator, value, name) !== undefined;
  return declares('dispatch') ? undefined : { methods: METHODS.filter((it) => declares(it.toLowerCase())) };
}

function servedByFunction(state: Inspector, handler: SymbolNode): Served | undefined {
  const { file, evaluator } = state.tracer(keyOf(handler)) ?? {};
  const { decorators = [], methodArms = [] } = state.scopeOf(handler) ?? {};
  if (!file || !evaluator) return undefined;
  for (const decorator of decorators) {
    const name = writtenName({ file }, decorator)?.replace(/.*\./, '') ?? '';
    const isListing = /^(api_view|require_http_methods)$/.test(name) && typeof decorator === 'object';
    const call =
      isListing && decorator?.kind === 'call' && evaluator.callAt(evaluator.moduleFrame(file), decorator.index);
    const methods = call ? plainTextsIn(call.at(0)).map((it) => it.toUpperCase()) : METHODS_BY_DECORATOR[name];
    if (methods?.length) return { methods };
  }
  const methods = methodsSingledOut(methodArms);
  return methods.length > 0 ? { methods, areTested: true } : undefined;
}
