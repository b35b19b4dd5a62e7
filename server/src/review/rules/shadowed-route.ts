import { writtenName } from '../../frameworks/shared/routing/handlers';
import { objectOf } from '../../frameworks/shared/tables/reading/chains';
import { routeShape } from '../../graph/route-matching';
import { type FileKey, keyOf, placeOnly } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import type { Route } from '../../model/surface';
import { placesOf, type Rule, verdict } from '../change';
import type { Inspector } from '../inspector';
import { clientsOf } from '../requests';

/** These routers take the first route that fits. Others take the most specific. */
const IN_ORDER = /^(express|koa|hono|fastapi|django|nest)/;
/** `:id(\d+)`, `:id{[0-9]+}`, `{id:int}`, `<int:id>` or a regular expression: the parameter may not take a word. */
const CONSTRAINED = /:\w+[({]|\{\w+:(?!str)|<(?!str:|slug:)\w+:|\(\?P?</;
const LINES_OF_PATH = 2;

/** A literal route that now comes after a parameter's in its router, and so is never reached. */
export const shadowedRoute: Rule = (change) => {
  const { before, after } = change;
  return change.written.flatMap((key) => {
    const pairs = shadowsIn(after, key);
    const known = pairs.length > 0 ? shadowsIn(before, change.fileBefore(key)) : [];
    return pairs
      .filter(([hidden]) => !known.some(([old]) => routeShape(old.id) === routeShape(hidden.id)))
      .map(([hidden, first]): ReviewFinding => {
        const affected = placesOf(clientsOf(after, hidden).map(({ at }) => at));
        const doubt = doubtOf(after, first) ?? (affected.length === 0 ? 'no caller of it is known' : undefined);
        return {
          rule: 'broken-request',
          subject: hidden.name,
          ...placeOnly(hidden),
          ...verdict(`${hidden.name} now falls to ${first.name}, which is registered before it.`, doubt),
          remedy: 'Register the literal route first.',
          affected,
        };
      });
  });
};

function shadowsIn(state: Inspector, key: FileKey): [hidden: Route, first: Route][] {
  const routes = state.index.surface().nodes.route.filter((it) => keyOf(it) === key && IN_ORDER.test(it.framework));
  const lines = routes.length > 1 ? (state.read(key)?.split('\n') ?? []) : [];
  const isOpen = ({ line }: Route): boolean =>
    !CONSTRAINED.test(lines.slice(line - 1, line - 1 + LINES_OF_PATH).join());
  return routes.flatMap((hidden): [Route, Route][] => {
    const first = routes.find(
      (it) =>
        it.line < hidden.line && covers(it, hidden) && isOpen(it) && routerOf(state, it) === routerOf(state, hidden),
    );
    return first ? [[hidden, first]] : [];
  });
}

function covers(general: Route, literal: Route): boolean {
  const [wide, narrow] = [general.pattern.split('/'), literal.pattern.split('/')];
  const isParameter = (segment = ''): boolean => /^\{\w+\}$/.test(segment);
  return (
    general.method === literal.method &&
    wide.length === narrow.length &&
    wide.every((segment, at) => segment === narrow[at] || isParameter(segment)) &&
    wide.some((segment, at) => isParameter(segment) && !narrow[at]?.includes('{'))
  );
}

/** What it is registered on, or else the class or the list that it stands in. */
function routerOf(state: Inspector, route: Route): string {
  const call = state.callsAt(route).at(-1);
  const owner = call && (call.facts.owner ?? call.file.scope(call.facts.scope).owner);
  const router = call && writtenName(call, objectOf(call.facts.callee))?.split('.')[0];
  return router ?? owner?.split('.')[0] ?? '';
}

function doubtOf(state: Inspector, { handler = '', framework }: Route): string | undefined {
  const symbol = state.index.symbol(handler);
  if (symbol && state.linesOf(symbol).some((line) => /\bnext\((['"]route['"])?\)/.test(line)))
    return 'that route may pass it on';
  if (framework === 'django') return 'a closing slash may tell them apart';
  const usesFastify = state.index
    .packages()
    .some(({ dependencies }) => dependencies.some(({ name }) => name === '@nestjs/platform-fastify'));
  return usesFastify ? 'Fastify prefers the literal one' : undefined;
}
