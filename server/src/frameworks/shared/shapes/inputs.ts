import type { Expr } from '../../../model/code-facts';
import type { NodeId } from '../../../model/ids';
import { type Call, is, known, plainText, stepsOf, type Tracer, type Value } from '../../api';
import { callsIn, functionOf } from '../functions';
import { writtenName } from '../routing/handlers';
import { chainOf } from '../tables/reading/chains';
import { callNamed, option } from '../values';
import { checkedByHand } from './checked-by-hand';
import { bodyModels, modelMadeBy } from './input-models';
import { fieldsOfAnySchema, routeSchemaIn } from './json-schemas';
import { loadedBy } from './marshmallow';
import { isSchema, requiredFields, type InputField, schemaFields } from './object-schemas';
import { parsedArguments } from './restful';
import { fieldsValidatedBy } from './serializers';
import { fieldsOfChains } from './validator-chains';

const VALIDATES = /^((safe)?parse|validate)(a?sync)?$/i;
const OTHER_INPUT = /param|query|env|header/i;
const REQUEST_PARTS = ['body', 'query', 'params', 'headers', 'file'];

/** The fields of the one schema that a route holds its input to: zod's, Joi's, Yup's, Valibot's, Pydantic's, or a class with validators. */
export function inputsOf(tracer: Tracer, handlerId: NodeId | undefined, registration: readonly Call[]): InputField[] {
  const handler = functionOf(tracer, handlerId);
  const calls = handler ? callsIn(tracer, handler) : [];
  const own = schemasCheckedIn(calls);
  // A handler may leave the check to the function that it hands its body to.
  const handedTo = (call: Call): Call[] => (is(call.callee, 'function') ? callsIn(tracer, call.callee, call) : []);
  const parsed = own.some((it) => schemaFields(it).size > 0)
    ? own
    : calls.filter(takesBody).flatMap((it) => schemasOfBodyIn(handedTo(it), it));
  const chain = registration.flatMap(ownChainOf);
  const declared = chain.flatMap((call) => {
    if (call.name === 'openapi') return [describedBody(call)];
    return call.args.flatMap((it) => {
      const maker = is(it, 'external') ? it.call : is(it, 'function') ? it.closure.caller : undefined;
      return maker &&
        /valid|^celebrate$/i.test(maker.name ?? '') &&
        !/^(query|param|header)$/.test(plainText(maker.at(0)) ?? '')
        ? maker.args.map(
            (schema) => bodySegmentOf(maker) ?? option(call.evaluator, schema, 'body') ?? bodyOf(schema) ?? schema,
          )
        : [];
    });
  });
  // tRPC holds one input to all the schemas of a procedure.
  const inputs = chain.filter(({ name }) => name === 'input');
  const ofProcedure = new Map(inputs.flatMap((call) => [...schemaFields(call.at(0))]));
  const ofRoute = fieldsOfAnySchema(routeSchemaIn(registration, 'body'));
  const ofCompiled = calls
    .filter(takesBody)
    .map(({ callee }) => fieldsOfAnySchema(callNamed(callee, 'compile')?.at(0)));
  const found = [ofProcedure, ofRoute, ...ofCompiled, ...[...parsed, ...declared].map((it) => schemaFields(it))].filter(
    ({ size }) => size > 0,
  );
  const schemas = [...new Map(found.map((fields) => [JSON.stringify([...fields]), fields])).values()];
  const all = [
    ...schemas.map((fields) => Array.from(fields, ([name, field]) => ({ names: [name], ...field }))),
    ...(handler ? bodyModels(tracer, handler) : []),
    ...[
      fieldsOfChains(registration),
      parsedArguments(calls),
      ...calls.flatMap((it) => [fieldsValidatedBy(it), loadedBy(it), modelMadeBy(it)]),
    ].filter(({ length }) => length > 0),
  ];
  if (all.length === 0 && handler) return checkedByHand(handler);
  return all.length === 1 ? (all[0] ?? []) : [];
}

function schemasCheckedIn(calls: readonly Call[]): (Value | undefined)[] {
  const checks = calls.filter(({ name = '' }) => /pars|valid|^attempt$/i.test(name));
  // A handler may also hold its reply, or a row, to a schema.
  const ofBody = checks.filter((call) => isSchema(known(call.receiver ?? null)) && takesBody(call));
  return (ofBody.length > 0 ? ofBody : checks).flatMap((call) => {
    if (!VALIDATES.test(call.name ?? '')) return call.args.map((it) => schemaIn(call, it));
    const isOfOtherInput = call.facts.args.some((it) => OTHER_INPUT.test(writtenName(call, it) ?? ''));
    // Valibot's `parse`, and a project's own `validate`, are given the schema.
    return isOfOtherInput ? [] : [call.receiver, ...call.args.map((it) => schemaIn(call, it))];
  });
}

/** Those that a function holds the very parameter to for which its `caller` gives the body. */
function schemasOfBodyIn(calls: readonly Call[], caller: Call): (Value | undefined)[] {
  const position = caller.facts.args.findIndex((it) => isBody(caller, it));
  const takesParameter = ({
    file,
    facts: {
      args: [given],
    },
  }: Call): boolean => {
    const value = typeof given === 'number' ? file.code.bindings[given]?.value : undefined;
    return typeof value === 'object' && value?.kind === 'parameter' && value.index === position;
  };
  return schemasCheckedIn(calls.filter(takesParameter));
}

function takesBody(call: Call): boolean {
  return call.facts.args.some((it) => isBody(call, it));
}

function isBody(call: Call, given: Expr): boolean {
  const definition = typeof given === 'number' ? call.file.code.bindings[given]?.value : undefined;
  return [given, definition].some((it) => /body$|^(req|request|c\.req)\.json$/i.test(writtenName(call, it) ?? ''));
}

/** The calls before one of `openapi` register other routes. */
function ownChainOf(call: Call): Call[] {
  return call.name === 'openapi' ? [call] : chainOf(call);
}

/** In the `createRoute({…})` that Hono's `openapi` is given. */
function describedBody(registration: Call): Value | undefined {
  const route = callNamed(registration.at(0), 'createRoute')?.at(0);
  const steps = ['request', 'body', 'content', 'application/json', 'schema'];
  return steps.reduce((holder, key) => option(registration.evaluator, holder, key), route);
}

/** Conform takes it as an option, and Superforms inside an adapter. */
function schemaIn({ evaluator }: Call, argument: Value): Value | undefined {
  return option(evaluator, argument, 'schema') ?? callNamed(argument, 'zod', 'zod4')?.at(0) ?? argument;
}

/** celebrate's `{ [Segments.BODY]: schema }`. */
function bodySegmentOf({ file, facts, evaluator, frame }: Call): Value | undefined {
  const segments = file.boundTo(facts.args[0]);
  if (typeof segments !== 'object' || segments?.kind !== 'object') return undefined;
  const [, schema] =
    segments.properties.find(([key]) => typeof key === 'object' && file.lastNameOf(key) === 'BODY') ?? [];
  return schema === undefined ? undefined : evaluator.evaluate(schema, frame);
}

/** Of a schema for the whole request: `z.object({ body, query })`. */
function bodyOf(schema: Value): Value | undefined {
  const shapes = (isSchema(schema) ? stepsOf(schema) : [])
    .map(({ call }) => call?.at(0))
    .filter((it) => is(it, 'object'));
  const isOfRequest = shapes.every((it) => it.keys().every((key) => REQUEST_PARTS.includes(key)));
  const body = isOfRequest ? shapes.findLast((it) => it.keys().includes('body'))?.get('body') : undefined;
  return schemaFields(body).size > 0 ? body : undefined;
}

/** The fields without which `schema.parse(value)` fails. Empty for any other call. */
export function demandedBy({ name = '', receiver }: Call): string[] {
  return /^(safe)?parse(async)?$/i.test(name) ? requiredFields(receiver) : [];
}
