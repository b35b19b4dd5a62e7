import { markerOf } from '../../frameworks/shared/annotations';
import { callsIn, functionOf } from '../../frameworks/shared/functions';
import { writtenName } from '../../frameworks/shared/routing/handlers';
import { isModel, markedField, modelFields } from '../../frameworks/shared/shapes/input-models';
import { fieldsOfAnySchema, routeSchemaIn } from '../../frameworks/shared/shapes/json-schemas';
import { isClosed, plainField } from '../../frameworks/shared/shapes/shape';
import type { Call } from '../../graph/evaluator/call';
import type { Evaluator } from '../../graph/evaluator/evaluator';
import { fillHoles, textsOf } from '../../graph/evaluator/text';
import { type FunctionValue, is, known, type Value } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import type { Location, NodeId } from '../../model/ids';
import type { Entry } from '../../model/surface';
import type { Inspector } from '../inspector';
import { type Client, tracerOfHandler } from '../requests';
import { unspelledFields } from './body-fields';

const PLAIN_PARAMETER = /[(,]\s*(\w+): (?:str|int|float|bool|UUID)\s*(?=[,)])/g;
const MAX_DEPENDENCIES = 3;
const QUERY_OPTIONS = ['params', 'query', 'searchParams'];

/** The parameters of the query string that a route requires, and that a client does not send. */
export function unsentQuery(
  state: Inspector,
  route: Entry,
  clients: readonly Client[],
): { subject: string; at: Location }[] {
  const required = clients.length > 0 ? requiredBy(state, route) : [];
  if (required.length === 0) return [];
  const fields = required.map((name) => ({ names: [name], isRequired: true }));
  return clients.flatMap((client) => {
    const { at, callIndex, isProcedure } = client;
    const call = isProcedure ? undefined : state.callsAt(at).find(({ index }) => index === callIndex);
    if (!call) return [];
    const sent = queryOf(call)?.map(plainField);
    if (!sent) return buildsOwnQuery(state, at.from) ? unspelledFields(state, fields, [client]) : [];
    return required.filter((name) => !sent.includes(plainField(name))).map((subject) => ({ subject, at }));
  });
}

/** Any other query that is not known may come from the page's own address, with names that no code spells. */
function buildsOwnQuery(state: Inspector, sender: NodeId): boolean {
  const symbol = state.index.symbol(sender);
  const text = symbol ? state.linesOf(symbol).join('\n') : '';
  return /new URLSearchParams\([){]/.test(text) && !/\.\.\.|\.entries\(/.test(text);
}

function requiredBy(state: Inspector, route: Entry): string[] {
  const tracer = tracerOfHandler(state, route);
  const handler = tracer && functionOf(tracer, route.handler);
  if (route.framework === 'fastapi')
    return handler
      ? requiredParameters(state, tracer.evaluator, handler).filter((it) => !route.name.includes(`{${it}`))
      : [];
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

/** FastAPI takes a plain parameter with no default from the query string, also for a dependency. */
function requiredParameters(state: Inspector, evaluator: Evaluator, taker: FunctionValue, depth = 0): string[] {
  const { file, scope, closure } = taker;
  const signature = state.index.symbol(symbolOf(taker) ?? '')?.signature ?? '';
  const plain = Array.from(signature.matchAll(PLAIN_PARAMETER), ([, name = '']) => name);
  const marked = file.scope(scope).parameters.flatMap((parameter) => {
    const dependency = known(markerOf(evaluator, parameter, closure, 'Depends')?.at(0) ?? null);
    if (is(dependency, 'function'))
      return depth < MAX_DEPENDENCIES ? requiredParameters(state, evaluator, dependency, depth + 1) : [];
    const query = markerOf(evaluator, parameter, closure, 'Query');
    if (!query) return [];
    const model = known(evaluator.evaluate(parameter.type ?? null, closure));
    const fields =
      is(model, 'instance') && isModel(evaluator, model)
        ? modelFields(evaluator, model)
        : [markedField(parameter, query, closure)];
    return fields.flatMap(({ names, isRequired }) => (isRequired ? names.slice(-1) : []));
  });
  return [...plain, ...marked];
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
