import type { Expr, MemberFact } from '../../../model/code-facts';
import type { NodeId } from '../../../model/ids';
import {
  type Call,
  type Evaluator,
  externalBases,
  type ExternalValue,
  type FunctionValue,
  is,
  known,
  type Layer,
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
import { unwrapped } from './replies';
import { fieldsValidatedBy } from './serializers';
import { isClosed, isModelBase, membersOf, namesOf } from './shape';

/** A field that a route's schema knows. */
export interface InputField {
  /** Any of them will do. */
  names: string[];
  isRequired: boolean;
}

const MAY_BE_ABSENT =
  /^(optional|nullish|default|prefault|catch|any|unknown|undefined|preprocess|union|or|custom|lazy)$/;
const VALIDATES = /^(safe)?parse(async)?$/i;
const REQUEST_BODY = /(^|\.)(req|request)\.(body|json)$|^readBody$/;
const REQUEST_PARTS = ['body', 'query', 'params', 'headers', 'file'];
const MAX_DEPTH = 4;

/** The fields of the one schema that a route holds its input to: zod's, Joi's, Yup's, Pydantic's, or a class with validators. */
export function inputsOf(tracer: Tracer, handlerId: NodeId | undefined, registration: readonly Call[]): InputField[] {
  const handler = functionOf(tracer, handlerId);
  const parsed = (handler ? callsIn(tracer, handler) : []).flatMap((call) => {
    if (!VALIDATES.test(call.name ?? ''))
      return /pars|valid/i.test(call.name ?? '') ? call.args.map((it) => schemaIn(call, it)) : [];
    return /param|query|env|header/i.test(writtenName(call, call.facts.args[0]) ?? '') ? [] : [call.receiver];
  });
  const declared = registration.flatMap(ownChainOf).flatMap((call) => {
    if (call.name === 'input') return [call.at(0)];
    if (call.name === 'openapi') return [describedBody(call)];
    return call.args.flatMap((it) => {
      const maker = is(it, 'external') ? it.call : is(it, 'function') ? it.closure.caller : undefined;
      return maker && /valid/i.test(maker.name ?? '') && !/^(query|param|header)$/.test(plainText(maker.at(0)) ?? '')
        ? maker.args.map((schema) => option(call.evaluator, schema, 'body') ?? bodyOf(schema) ?? schema)
        : [];
    });
  });
  const found = [...parsed, ...declared].map((it) => schemaFields(it, 0)).filter(({ size }) => size > 0);
  const schemas = [...new Map(found.map((fields) => [JSON.stringify([...fields]), fields])).values()];
  const all = [
    ...schemas.map((fields) => Array.from(fields, ([name, isRequired]) => ({ names: [name], isRequired }))),
    ...(handler ? bodyModels(tracer, handler) : []),
    ...(handler
      ? callsIn(tracer, handler)
          .map(fieldsValidatedBy)
          .filter(({ length }) => length > 0)
      : []),
  ];
  if (all.length === 0 && handler) return checkedByHand(handler);
  return all.length === 1 ? (all[0] ?? []) : [];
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
  return schemaFields(body, 0).size > 0 ? body : undefined;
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
  const throwing = (file.code.conditional ?? []).filter(
    ([at]) =>
      calls.includes(at) && /(Error|Exception)$|^abort$/.test(file.lastNameOf(file.code.calls[at]?.callee) ?? ''),
  );
  const exits = [...returns.map(({ when }) => when), ...throwing.map(([, when]) => when)];
  const required = exits.flatMap((when) => absentIn(when).flatMap(fieldIn));
  const read = file.code.bindings.flatMap((it) => (it.scope === scope ? fieldIn(it.value) : []));
  return [...new Set([...required, ...read])].map((name) => ({ names: [name], isRequired: required.includes(name) }));
}

/** The fields without which `schema.parse(value)` fails. Empty for any other call. */
export function demandedBy({ name = '', receiver }: Call): string[] {
  const fields = VALIDATES.test(name) ? [...schemaFields(receiver, 0)] : [];
  return fields.flatMap(([field, isRequired]) => (isRequired ? field : []));
}

/** Each field of an object schema, and whether it is required. */
function schemaFields(schema: Value | undefined, depth: number): Map<string, boolean> {
  const fields = new Map<string, boolean>();
  const value = known(schema ?? null);
  for (const { call, parent } of isSchema(value) && depth < MAX_DEPTH ? stepsOf(value) : []) {
    const given = call?.at(0);
    const keys = is(given, 'object') ? given.keys() : [];
    const method = call ? parent?.name : undefined;
    if (/^((strict|loose)O|o)bject$|^(extend|keys|shape)$/.test(method ?? '')) {
      for (const key of keys) fields.set(key, isRequiredField(call?.evaluator.member(given, key)));
    } else if (method === 'merge')
      for (const [name, isRequired] of schemaFields(given, depth + 1)) fields.set(name, isRequired);
    else if (method === 'array' || method === 'or') fields.clear();
    for (const name of fields.keys()) {
      if (method === 'partial' && (keys.length === 0 || keys.includes(name))) fields.set(name, false);
      if ((method === 'omit' && keys.includes(name)) || (method === 'pick' && !keys.includes(name)))
        fields.delete(name);
    }
  }
  return fields;
}

function isSchema(value: Value): value is ExternalValue {
  return is(value, 'external') && /zod|joi|yup/.test(value.package);
}

function isRequiredField(field: Value | undefined): boolean {
  const value = known(field ?? null);
  const steps = isSchema(value) ? stepsOf(value).map(({ name = '' }) => name) : [];
  // Joi's and Yup's fields are optional unless they say otherwise.
  const isDemanded = isSchema(value) && (/zod/.test(value.package) || steps.includes('required'));
  return isDemanded && !steps.some((name) => MAY_BE_ABSENT.test(name));
}

function bodyModels(tracer: Tracer, { file, scope, closure }: FunctionValue): InputField[][] {
  const { evaluator } = tracer;
  return file.scope(scope).parameters.flatMap(({ type, decorators = [], default: fallback }) => {
    const model = known(evaluator.evaluate(type ?? null, closure));
    if (!is(model, 'instance') || fallback !== undefined) return [];
    const isDto = decorators.some((it) => writtenName({ file }, it) === 'Body');
    if (!isDto && !externalBases(evaluator, model).some(isModelBase)) return [];
    const fields = membersOf(evaluator, model).filter(
      ({ member }) => member.kind === 'field' && (isDto || member.type !== undefined),
    );
    return [
      fields.map(({ member, layer }) => ({
        names: namesOf(evaluator, member, layer),
        isRequired: isDto ? isValidated(member, layer) : lacksDefault(evaluator, member, layer),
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

export function lacksDefault(evaluator: Evaluator, { value, typeText = '' }: MemberFact, { frame }: Layer): boolean {
  if (value === undefined) return !/ClassVar|default/.test(typeText);
  const field = callNamed(evaluator.evaluate(value, frame), 'Field');
  const hasDefault = field?.facts.keywords?.some(([key]) => key === 'default' || key === 'default_factory');
  return field !== undefined && !hasDefault && (field.facts.args[0] ?? null) === null;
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

/** The keys of a request's body, where it is a literal that has no others. */
export function sentBy(call: Call, isProcedure: boolean): string[] | undefined {
  const settings = call.args.flatMap((it) =>
    is(it, 'object')
      ? ['body', 'json', 'data'].filter((name) => it.keys().includes(name)).map((name) => it.get(name))
      : [],
  );
  const positional = isProcedure ? call.at(0) : /^\$?(post|put|patch)$/i.test(call.name ?? '') ? call.at(1) : undefined;
  const isHookSetting = isProcedure && /Mutation|mutationOptions/.test(call.name ?? '');
  const body = unwrapped(call.argument('json') ?? (isProcedure ? undefined : settings[0]) ?? positional);
  return is(body, 'object') && isClosed(body) && !isHookSetting ? call.evaluator.keys(body) : undefined;
}
