import { keyOf, type Location } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { type Entry, isRoute } from '../../model/surface';
import { placesOf, type Rule } from '../change';
import type { Inspector } from '../inspector';
import { type Client, clientsOf } from '../requests';

/** `status(201)`, `{ status: 201 }`, `status_code=201`, `@HttpCode(204)`, `HTTP_201_CREATED`, and a last argument. */
const ANSWERED =
  /(?:[sS]tatus(?:_?[cC]ode)?\s*[(:=]\s*|\b(?:HttpCode|code|abort|error)\(|\bHTTP_|[,)}]\s*,\s*)([24]\d\d)(?![\d.])/g;
const TESTED = /status(?:_?code)?\s*[!=]==?\s*([24]\d\d)\b/gi;
/** A status under a name that is not read here. */
const NAMED_STATUS = /\b(HttpStatus\w*|StatusCodes?|httpStatus|HTTPStatus)\.[A-Z]/;
const OK = '200';

/** A client that tests for one status takes the wrong turn when its route answers with another. */
export const lostStatuses: Rule = (change) => {
  const { before, after, written } = change;
  return change.keptEntries.flatMap(([was, route]): ReviewFinding[] => {
    if (!isRoute(route) || !change.touches(route)) return [];
    const [had, has] = [statusesOf(before, was), statusesOf(after, route)];
    const gained = [...has].filter((it) => !had.has(it));
    return [...had].flatMap((status) => {
      const successor = has.has(status) ? undefined : gained.find((it) => it[0] === status[0]);
      const clients =
        successor === undefined ? [] : clientsOf(after, route).filter(({ at }) => !written.includes(keyOf(at)));
      const affected = placesOf(clients.flatMap((client) => onlyTestsFor(after, client, status, has)));
      const [first] = affected;
      if (!first) return [];
      const message = `${route.name} now answers ${successor} instead of ${status}, which a client still tests for.`;
      const remedy = 'Test for the new status there, or answer with the old one.';
      return { rule: 'broken-request', severity: 'warning', subject: route.name, ...first, message, remedy, affected };
    });
  });
};

/** Those that the handler spells. Where it spells none for success, that is the framework's own. */
function statusesOf(state: Inspector, route: Entry): Set<string> {
  const text = `${state.lineAt(route)}\n${state.handlerText(route)}`;
  if (route.handler === undefined || NAMED_STATUS.test(text)) return new Set();
  const spelled = Array.from(text.matchAll(ANSWERED), ([, status = '']) => status);
  const usual = route.framework === 'nest' && route.name.startsWith('POST') ? '201' : OK;
  return new Set(spelled.some((it) => it.startsWith('2')) ? spelled : [usual, ...spelled]);
}

/** The first test of a status below a request, where no other of its kind that the route gives is tested too. */
function onlyTestsFor(state: Inspector, { at }: Client, status: string, given: ReadonlySet<string>): Location[] {
  const later = state.index.surface().requests.filter((it) => it.from === at.from && it.line > at.line);
  const end = Math.min(state.index.symbol(at.from)?.endLine ?? at.line, ...later.map(({ line }) => line - 1));
  const lines = (state.read(keyOf(at)) ?? '').split('\n').slice(at.line - 1, end);
  const tested = lines.map((line) => Array.from(line.matchAll(TESTED), ([, it = '']) => it));
  const offset = tested.findIndex((it) => it.includes(status));
  const isAdapted = tested.flat().some((it) => it[0] === status[0] && given.has(it));
  return offset < 0 || isAdapted ? [] : [{ ...at, line: at.line + offset }];
}
