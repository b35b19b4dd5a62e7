import { callsIn, functionOf } from '../../frameworks/shared/functions';
import { writtenName } from '../../frameworks/shared/routing/handlers';
import { fieldsOfAnySchema, routeSchemaIn } from '../../frameworks/shared/shapes/json-schemas';
import { isClosed, plainField } from '../../frameworks/shared/shapes/shape';
import type { Call } from '../../graph/evaluator/call';
import { fillHoles, textsOf } from '../../graph/evaluator/text';
import { is, known, type Value } from '../../graph/evaluator/values';
import type { Location } from '../../model/ids';
import type { Entry } from '../../model/surface';
import type { Inspector } from '../inspector';
import { type Client, tracerOfHandler } from '../requests';

/** FastAPI takes a plain parameter with no default from the query string. */
const PLAIN_PARAMETER = /[(,]\s*(\w+): (?:str|int|float|bool|UUID)\s*(?=[,)])/g;
const QUERY_OPTIONS = ['params', 'query', 'searchParams'];

/** The parameters of the query string that a route requires, and that a client does not send. */
export function unsentQuery(
  state: Inspector,
  route: Entry,
  clients: readonly Client[],
): { subject: string; at: Location }[] {
  const required = clients.length > 0 ? requiredBy(state, route) : [];
  return (required.length > 0 ? clients : []).flatMap(({ at, callIndex, isProcedure }) => {
    const call = state.callsAt(at).find(({ index }) => index === callIndex);
    const sent = call && !isProcedure ? queryOf(call)?.map(plainField) : undefined;
    return required.filter((name) => sent && !sent.includes(plainField(name))).map((subject) => ({ subject, at }));
  });
}

function requiredBy(state: Inspector, route: Entry): string[] {
  if (route.framework === 'fastapi') {
    const signature = state.index.symbol(route.handler ?? '')?.signature ?? '';
    const plain = Array.from(signature.matchAll(PLAIN_PARAMETER), ([, name = '']) => name);
    return plain.filter((name) => !route.name.includes(`{${name}`));
  }
  const tracer = tracerOfHandler(state, route);
  const handler = tracer && functionOf(tracer, route.handler);
  const parsed = (tracer && handler ? callsIn(tracer, handler) : []).filter(
    (it) => /^(safe)?parse(async)?$/i.test(it.name ?? '') && isGivenQuery(it),
  );
  // Hono's `zValidator('query', schema)`
  const validators = state
    .callsAt(route)
    .flatMap(({ args }) => args.flatMap((it) => (is(it, 'external') && it.call?.at(0) === 'query' ? [it.call] : [])));
  const schemas = [...parsed.map((it) => it.receiver), ...validators.map((it) => it.at(1))];
  const ofRoute = ['querystring', 'query'].map((part) => routeSchemaIn(state.callsAt(route), part));
  const fields = [...schemas, ...ofRoute].flatMap((it) => [...fieldsOfAnySchema(it)]);
  return fields.flatMap(([name, { isRequired }]) => (isRequired ? name : []));
}

/** `parse(req.query)`, or `parse(Object.fromEntries(url.searchParams))`. */
function isGivenQuery(call: Call): boolean {
  const [given] = call.facts.args;
  const converter =
    typeof given === 'object' && given?.kind === 'call' ? call.evaluator.callAt(call.frame, given.index) : undefined;
  return converter?.name === 'fromEntries'
    ? isGivenQuery(converter)
    : /(\.query|searchParams)$/.test(writtenName(call, given) ?? '');
}

/** Undefined where the call may send more than it shows. */
function queryOf(call: Call): string[] | undefined {
  const isTyped = call.name?.startsWith('$') === true && call.name !== '$fetch';
  // SWR's fetcher comes second.
  const further = call.args.slice(isTyped ? 0 : 1).filter((it) => !is(it, 'function'));
  const options = [...further, ...(call.keywords ? [call.keywords] : [])];
  // A wrapper may do anything with its further arguments.
  if (options.length > 0 && !is(call.callee, 'external')) return undefined;
  const parts = [isTyped ? [] : namesInUrl(known(call.at(0) ?? null)), ...options.map(namesInOptions)];
  return parts.every((it) => it !== undefined) ? parts.flat() : undefined;
}

function namesInUrl(url: Value | undefined): string[] | undefined {
  const [text = '', ...others] = textsOf(url);
  // A part that is not known may only stand for a segment, or for one parameter's value.
  const shape = fillHoles(text, () => '\0').replace(/[/=]\0(?=[/?&]|$)/g, (hole) => hole.charAt(0));
  if (others.length > 0 || !shape.startsWith('/') || shape.includes('\0')) return undefined;
  return [...new URLSearchParams(shape.split('?')[1]).keys()];
}

function namesInOptions(options: Value): string[] | undefined {
  if (!is(options, 'object') || !isClosed(options)) return undefined;
  const key = QUERY_OPTIONS.find((it) => options.keys().includes(it));
  if (key === undefined) return [];
  const query = options.get(key);
  // openapi-fetch has `params: { path, query }`.
  if (is(query, 'object') && key === 'params' && is(query.get('query'), 'object')) return namesInOptions(query);
  return is(query, 'object') && isClosed(query) ? query.keys() : undefined;
}
