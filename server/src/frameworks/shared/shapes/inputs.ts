import type { Expr, MemberFact } from '../../../model/code-facts';
import type { NodeId } from '../../../model/ids';
import {
  type Call,
  type Evaluator,
  externalBases,
  type FunctionValue,
  is,
  known,
  type Layer,
  type ObjectValue,
  plainText,
  stepsOf,
  type Tracer,
  type Value,
} from '../../api';
import { callsIn, functionOf } from '../functions';
import { absentIn } from '../guards/lenient';
import { writtenName } from '../routing/handlers';
import { chainOf } from '../tables/reading/chains';
import { callNamed, option } from '../values';
import { annotatedValues, validatedValues } from './field-values';
import { fieldsOfAnySchema, routeSchemaIn } from './json-schemas';
import { loadedBy } from './marshmallow';
import { unwrapped } from './replies';
import { isSchema, requiredFields, type SchemaField, schemaFields } from './object-schemas';
import { parsedArguments } from './restful';
import { fieldsValidatedBy } from './serializers';
import { fieldCallOf, isClosed, isModelBase, membersOf, namesOf } from './shape';

/** A field that a route's schema knows. */
export interface InputField extends SchemaField {
  /** Any of them will do. */
  names: string[];
}

const VALIDATES = /^((safe)?parse|validate)(a?sync)?$/i;
const OTHER_INPUT = /param|query|env|header/i;
const REQUEST_BODY = /(^|\.)(req|request)\.(body|json)$|^readBody$/;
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
        ? maker.args.map((schema) => option(call.evaluator, schema, 'body') ?? bodyOf(schema) ?? schema)
        : [];
    });
  });
  // tRPC holds one input to all the schemas of a procedure.
  const inputs = chain.filter(({ name }) => name === 'input');
  const ofProcedure = new Map(inputs.flatMap((call) => [...schemaFields(call.at(0))]));
  const ofRoute = fieldsOfAnySchema(routeSchemaIn(registration, 'body'));
  const found = [ofProcedure, ofRoute, ...[...parsed, ...declared].map((it) => schemaFields(it))].filter(
    ({ size }) => size > 0,
  );
  const schemas = [...new Map(found.map((fields) => [JSON.stringify([...fields]), fields])).values()];
  const all = [
    ...schemas.map((fields) => Array.from(fields, ([name, field]) => ({ names: [name], ...field }))),
    ...(handler ? bodyModels(tracer, handler) : []),
    ...[parsedArguments(calls), ...calls.flatMap((it) => [fieldsValidatedBy(it), loadedBy(it)])].filter(
      ({ length }) => length > 0,
    ),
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

/** Of a schema for the whole request: `z.object({ body, query })`. */
function bodyOf(schema: Value): Value | undefined {
  const shapes = (isSchema(schema) ? stepsOf(schema) : [])
    .map(({ call }) => call?.at(0))
    .filter((it) => is(it, 'object'));
  const isOfRequest = shapes.every((it) => it.keys().every((key) => REQUEST_PARTS.includes(key)));
  const body = isOfRequest ? shapes.findLast((it) => it.keys().includes('body'))?.get('body') : undefined;
  return schemaFields(body).size > 0 ? body : undefined;
}

/** `const { name } = req.body; if (!name) return …`, and the other fields that are taken from the same body. */
function checkedByHand({ file, scope }: FunctionValue): InputField[] {
  const definitionOf = (expr: Expr | undefined): Expr | undefined =>
    typeof expr === 'number' ? file.code.bindings[expr]?.value : expr;
  const fieldIn = (expr: Expr | undefined): string[] => {
    const read = definitionOf(expr);
    if (typeof read !== 'object' || read?.kind !== 'member') return [];
    return REQUEST_BODY.test(writtenName({ file }, definitionOf(read.object)) ?? '') ? [read.name] : [];
  };
  const { returns, calls } = file.scope(scope);
  const throwing = calls
    .map((at) => file.code.calls[at])
    .filter((it) => /(Error|Exception)$|^abort$/.test(file.lastNameOf(it?.callee) ?? ''));
  const exits = [...returns.map(({ when }) => when), ...throwing.map((it) => it?.reach?.when)];
  const required = exits.flatMap((when) => absentIn(when).flatMap(fieldIn));
  const read = file.code.bindings.flatMap((it) => (it.scope === scope ? fieldIn(it.value) : []));
  return [...new Set([...required, ...read])].map((name) => ({ names: [name], isRequired: required.includes(name) }));
}

/** The fields without which `schema.parse(value)` fails. Empty for any other call. */
export function demandedBy({ name = '', receiver }: Call): string[] {
  return /^(safe)?parse(async)?$/i.test(name) ? requiredFields(receiver) : [];
}

function bodyModels(tracer: Tracer, { file, scope, closure }: FunctionValue): InputField[][] {
  const { evaluator } = tracer;
  return file.scope(scope).parameters.flatMap(({ type, decorators = [], default: fallback }) => {
    const model = known(evaluator.evaluate(type ?? null, closure));
    if (!is(model, 'instance') || fallback !== undefined) return [];
    const isDto = decorators.some((it) => writtenName({ file }, it) === 'Body');
    if (!isDto && !externalBases(evaluator, model).some(isModelBase)) return [];
    const fields = membersOf(evaluator, model).filter(
      ({ member }) => member.kind === 'field' && (isDto || (member.type !== undefined && !member.name.startsWith('_'))),
    );
    return [
      fields.map(({ member, layer }) => ({
        names: namesOf(evaluator, member, layer),
        isRequired: isDto ? isValidated(member, layer) : lacksDefault(evaluator, member, layer),
        values: (isDto ? validatedValues : annotatedValues)(evaluator, member, layer),
      })),
    ];
  });
}

function isValidated({ decorators = [], value }: MemberFact, { class: owner }: Layer): boolean {
  const names = decorators.map((it) => writtenName(owner, it) ?? '');
  return (
    value === undefined &&
    names.some((it) => it.startsWith('Is')) &&
    !names.some((it) => /Optional|ValidateIf/.test(it))
  );
}

export function lacksDefault(evaluator: Evaluator, member: MemberFact, layer: Layer): boolean {
  const { value, typeText = '' } = member;
  if (/\b(ClassVar\b|default(_factory)?\s*=)/.test(typeText)) return false;
  const field = fieldCallOf(evaluator, member, layer);
  const isGivenPlainly = value !== undefined && !callNamed(evaluator.evaluate(value, layer.frame), 'Field');
  const hasDefault = field?.facts.keywords?.some(([key]) => key === 'default' || key === 'default_factory');
  return !isGivenPlainly && !hasDefault && (field?.facts.args[0] ?? null) === null;
}

/** The calls of `mutate` on what a hook such as `useMutation()` gave, which bring the input. */
export function mutationsBy(hook: Call): Call[] {
  const { file, evaluator } = hook;
  const calls = /Mutation|mutationOptions/.test(hook.name ?? '') ? file.code.calls.keys() : [];
  return Array.from(calls, (index) => evaluator.callAt(hook.frame, index)).filter(({ callee }) => {
    const made = is(callee, 'external') && /^mutate(Async)?$/.test(callee.name ?? '') ? callee.parent?.call : undefined;
    const options = made?.at(0);
    return made === hook || (is(options, 'external') && options.call === hook);
  });
}

/** A request's body, where it is a literal that has no other keys than it shows. */
export function sentBy(call: Call, isProcedure: boolean): ObjectValue | undefined {
  const settings = call.args.flatMap((it) =>
    is(it, 'object')
      ? ['body', 'json', 'data'].filter((name) => it.keys().includes(name)).map((name) => it.get(name))
      : [],
  );
  // Remix's `submit(fields, options)` takes the body first.
  const positional =
    isProcedure || call.name === 'submit'
      ? call.at(0)
      : /^\$?(post|put|patch)$/i.test(call.name ?? '')
        ? call.at(1)
        : undefined;
  const isHookSetting = isProcedure && /Mutation|mutationOptions/.test(call.name ?? '');
  const body = unwrapped(call.argument('json') ?? (isProcedure ? undefined : settings[0]) ?? positional);
  return is(body, 'object') && isClosed(body) && !isHookSetting ? body : undefined;
}
