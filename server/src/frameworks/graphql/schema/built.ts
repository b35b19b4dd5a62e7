import {
  type Call,
  callBack,
  type Evaluator,
  externalStep,
  type ExternalValue,
  is,
  keysOf,
  known,
  plainText,
  type Value,
} from '../../api';
import { isClosed } from '../../shared/shapes/shape';
import { calledBack, callNamed, flattened, option } from '../../shared/values';
import { type Arguments, ROOT_TYPES, type SchemaField, type TypePart } from './types';

export const POTHOS_ROOT = /^(query|mutation|subscription)(Type|Fields|Field)$/;
const POTHOS_TYPE = /^(implement|(object|interface)Type|(prisma|drizzle|loadable|simple)(Object|Node|Interface)|node)$/;
const POTHOS_FIELDS = /^(object|interface|prismaObject|drizzleObject)(Field|Fields)$/;
/** These field makers add arguments, and some of them a type of their own. */
const GENERATES_MORE = /connection|WithInput$/i;
const CLASS_OF_TYPE = /^GraphQL(Object|Interface)Type$/;

/** What a call of Pothos or of graphql-js adds to the schema. */
export function typesOfCall(call: Call): TypePart[] {
  const name = call.name ?? '';
  const isBuilding = [POTHOS_ROOT, POTHOS_TYPE, POTHOS_FIELDS, CLASS_OF_TYPE].some((it) => it.test(name));
  const callee = isBuilding ? known(call.callee) : undefined;
  if (!is(callee, 'external')) return [];
  if (callee.package === '@pothos/core') return pothosParts(call, callee);
  return callee.package === 'graphql' && CLASS_OF_TYPE.test(name) ? objectTypeParts(call) : [];
}

function pothosParts(call: Call, method: ExternalValue): TypePart[] {
  const { evaluator, args } = call;
  const operation = POTHOS_ROOT.exec(call.name ?? '')?.[1] as keyof typeof ROOT_TYPES | undefined;
  const name = operation ? ROOT_TYPES[operation] : pothosTypeName(call);
  if (name === undefined) return [];
  const built = (thunk: Value): Value => callBack(call, thunk, [externalStep(method, '=>', {})]);
  const options = args.find((it) => is(it, 'object'));
  const thunks = [option(evaluator, options, 'fields'), ...args].filter((it) => is(it, 'function'));

  if (call.name?.endsWith('Field')) {
    const field = plainText(args.at(-2));
    const fields = field === undefined ? [] : thunks.map((it) => pothosField(field, built(it)));
    return [{ name, fields, isOpen: field === undefined }];
  }
  const listed = option(evaluator, options, 'interfaces');
  const interfaces = flattened(is(listed, 'function') ? built(listed) : listed).flatMap((it) => refName(it) ?? []);
  return [
    { name, fields: [], interfaces },
    ...thunks.map((thunk) => partOf(evaluator, name, built(thunk), pothosField)),
  ];
}

/** The type that a call declares, refers to or adds to. */
function pothosTypeName(call: Call): string | undefined {
  if (call.name === 'implement') return refName(call.receiver);
  const setting = (key: string): string | undefined => plainText(option(call.evaluator, call.at(1), key));
  return setting('name') ?? setting('variant') ?? refName(call.at(0));
}

function refName(value: Value | undefined): string | undefined {
  const ref = known(value ?? null);
  if (is(ref, 'array')) return refName(ref.items[0]);
  if (is(ref, 'class')) return ref.facts.name;
  return is(ref, 'external') ? ref.call && pothosTypeName(ref.call) : plainText(ref);
}

function pothosField(name: string, field: Value): SchemaField {
  const maker = is(field, 'external') ? field.call : undefined;
  if (!maker || GENERATES_MORE.test(maker.name ?? '')) return { name };
  const { evaluator } = maker;
  const options = maker.args.find((it) => is(it, 'object'));
  const isRequired = (argument: Value): boolean => {
    const settings = is(argument, 'external') ? argument.call?.at(0) : undefined;
    return option(evaluator, settings, 'required') === true && !hasDefault(evaluator, settings);
  };
  return { name, type: refName(option(evaluator, options, 'type')), args: argumentsIn(evaluator, options, isRequired) };
}

function objectTypeParts(call: Call): TypePart[] {
  const { evaluator } = call;
  const name = nameOfObjectType(call);
  if (name === undefined) return [];
  const given = option(evaluator, call.at(0), 'fields') ?? null;
  const isRequired = (argument: Value): boolean =>
    callNamed(option(evaluator, argument, 'type'), 'GraphQLNonNull') !== undefined && !hasDefault(evaluator, argument);
  const fieldOf = (field: string, options: Value): SchemaField => ({
    name: field,
    type: unwrappedName(option(evaluator, options, 'type')),
    args: is(options, 'object') ? argumentsIn(evaluator, options, isRequired) : undefined,
  });
  return [partOf(evaluator, name, calledBack(call, given) ?? null, fieldOf)];
}

/** The schema takes its roots by any name, and these are the usual ones. */
export function nameOfObjectType(call: Call): string | undefined {
  const name = plainText(option(call.evaluator, call.at(0), 'name'));
  return name?.replace(/^(?:Root)?(Query|Mutation|Subscription)(?:Root|Type)?$/, '$1');
}

function unwrappedName(type: Value | undefined): string | undefined {
  const wrapper = callNamed(type, 'GraphQLNonNull', 'GraphQLList');
  if (wrapper) return unwrappedName(wrapper.at(0));
  const maker = callNamed(type, 'GraphQLObjectType', 'GraphQLInterfaceType');
  return maker && nameOfObjectType(maker);
}

function partOf(
  evaluator: Evaluator,
  name: string,
  declared: Value,
  fieldOf: (name: string, value: Value) => SchemaField,
): TypePart {
  const fields = keysOf(evaluator, declared).map((key) => fieldOf(key, evaluator.member(declared, key)));
  return { name, fields, isOpen: !hasOnlyKnownKeys(declared) };
}

function argumentsIn(
  evaluator: Evaluator,
  options: Value | undefined,
  isRequired: (argument: Value) => boolean,
): Arguments | undefined {
  const declared = is(options, 'object') ? options.get('args') : undefined;
  if (declared === undefined) return new Map();
  if (!hasOnlyKnownKeys(declared)) return undefined;
  return new Map(keysOf(evaluator, declared).map((name) => [name, isRequired(evaluator.member(declared, name))]));
}

function hasOnlyKnownKeys(value: Value): boolean {
  return is(value, 'object') && isClosed(value);
}

function hasDefault(evaluator: Evaluator, settings: Value | undefined): boolean {
  return option(evaluator, settings, 'defaultValue') !== undefined;
}
