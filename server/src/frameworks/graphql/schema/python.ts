import type { MemberFact, ParameterFact } from '../../../model/code-facts';
import {
  type Call,
  callBack,
  type ClassValue,
  declaredMember,
  type Evaluator,
  externalBases,
  type ExternalValue,
  instanceOf,
  is,
  keysOf,
  known,
  layersOf,
  plainText,
  type Value,
} from '../../api';
import { keyword } from '../../shared/routing/python-routers';
import { plainTextsIn } from '../../shared/values';
import { type Arguments, classIn, type SchemaField, type TypePart } from './types';

export const PYTHON_PACKAGES = /^(strawberry|graphene)([-_](graphql|django))*$/;
/** A type with any other base of a library gets fields from it. */
const PLAIN_BASE = /^(ObjectType|Interface|Mutation)$/;
/** Parameters that Strawberry fills in itself. */
const NO_ARGUMENT = /^(info|root|parent)$/;
/** What Graphene's fields take besides their arguments. */
const FIELD_SETTING = /^(name|description|required|resolver|source|default_value|deprecation_reason)$/;

/** `Query` for `Query`, `BedQueries` and the like, which are merged into the root. */
export function rootTypeOf(evaluator: Evaluator, declared: ClassValue): string | undefined {
  const root = /(Quer|Mutation|Subscription)(y|ies|s)?$/.exec(declared.facts.name)?.[1]?.replace('Quer', 'Query');
  // A Graphene mutation is a class of its own, whose members are its result.
  return root === undefined || declaredMember(evaluator, declared, 'mutate') ? undefined : root;
}

/** The value of Strawberry or Graphene that a member is made of, or decorated with. */
export function fieldMakerOf(evaluator: Evaluator, owner: ClassValue, member: MemberFact): ExternalValue | undefined {
  const exprs = member.kind === 'field' ? [member.value ?? null] : (member.decorators ?? []);
  return exprs.map((it) => known(evaluator.evaluate(it, owner.closure))).find(isOfLibrary);
}

/** Both libraries spell a member in camel case. */
export function fieldNameOf(member: string, maker?: Call): string {
  const camelCase = member.replace(/(?<=[^_])_([a-z\d])/g, (_, letter: string) => letter.toUpperCase());
  return plainText(maker && keyword(maker, 'name')) ?? camelCase;
}

/** What a class of Strawberry or Graphene adds to the schema. */
export function typesOfPythonClass(evaluator: Evaluator, declared: ClassValue): TypePart[] {
  const name = typeNameOf(evaluator, declared);
  if (name === undefined) return [];
  const isStrawberry = strawberryDecoratorOf(evaluator, declared) !== undefined;
  const fields = [...layersOf(evaluator, instanceOf(declared))].flatMap(({ class: owner }) =>
    owner.facts.members.flatMap((member): SchemaField[] => {
      const maker = fieldMakerOf(evaluator, owner, member);
      if (!isStrawberry) return maker?.call ? [grapheneField(member.name, maker.call, maker)] : [];
      return maker || member.type !== undefined ? [strawberryField(evaluator, owner, member, maker?.call)] : [];
    }),
  );
  const meta = metaOf(evaluator, declared);
  const ofModel = plainTextsIn(meta('fields'));
  const isListed = ofModel.length > 0 && !ofModel.includes('__all__');
  const hasOtherBase = externalBases(evaluator, declared).some((it) => !PLAIN_BASE.test(it.name ?? ''));
  const listed = ofModel.map((it) => ({ name: fieldNameOf(it) }));
  const unlisted = listed.filter((it) => !fields.some((field) => field.name === it.name));
  return [{ name, fields: [...fields, ...unlisted], isOpen: (hasOtherBase && !isListed) || !!meta('interfaces') }];
}

function typeNameOf(evaluator: Evaluator, declared: ClassValue | undefined): string | undefined {
  if (!declared) return undefined;
  const decorator = strawberryDecoratorOf(evaluator, declared);
  const isGraphene = externalBases(evaluator, declared).some((it) => isOfLibrary(it) && !/Input/.test(it.path));
  if (!decorator && !isGraphene) return undefined;
  const given = decorator ? decorator.call && keyword(decorator.call, 'name') : metaOf(evaluator, declared)('name');
  return rootTypeOf(evaluator, declared) ?? plainText(given) ?? declared.facts.name;
}

function strawberryDecoratorOf(evaluator: Evaluator, { facts, closure }: ClassValue): ExternalValue | undefined {
  const decorators = facts.decorators.map((it) => known(evaluator.evaluate(it, closure))).filter(isOfLibrary);
  return decorators.find(({ path }) => /(^|\.)(type|interface)(\(\))?$/.test(path));
}

function metaOf(evaluator: Evaluator, declared: ClassValue): (option: string) => Value | undefined {
  const meta = evaluator.ownMember(declared, 'Meta');
  return (option) => (is(meta, 'class') ? (evaluator.ownMember(meta, option) ?? undefined) : undefined);
}

function strawberryField(evaluator: Evaluator, owner: ClassValue, member: MemberFact, maker?: Call): SchemaField {
  const { value } = member;
  const method = typeof value === 'object' && value?.kind === 'function' ? owner.file.scope(value.scope) : undefined;
  const type = classIn(evaluator.evaluate(method?.returnType ?? member.type ?? null, owner.closure));
  // An extension, or Django's filters and pages, add arguments.
  const isPlain =
    !maker || !keysOf(evaluator, maker.keywords ?? null).some((it) => /extensions|filters|pagin/.test(it));
  const args = method && isPlain ? parametersAsArguments(method.parameters) : undefined;
  return { name: fieldNameOf(member.name, maker), type: typeNameOf(evaluator, type), args };
}

/** The evaluator's types leave `None` out, so none can be called required. */
function parametersAsArguments(parameters: readonly ParameterFact[]): Arguments {
  return new Map(parameters.flatMap(({ name }) => (NO_ARGUMENT.test(name) ? [] : [[fieldNameOf(name), false]])));
}

function grapheneField(member: string, maker: Call, { parent }: ExternalValue): SchemaField {
  const { evaluator } = maker;
  const name = fieldNameOf(member, maker);
  if (is(parent?.heir, 'class'))
    return { name, type: typeNameOf(evaluator, parent.heir), args: mutationArguments(evaluator, parent.heir) };
  if (!/^(Field|List|NonNull)$/.test(maker.name ?? '')) return { name };
  const given = maker.keywords ?? null;
  const keys = keysOf(evaluator, given).filter((it) => !FIELD_SETTING.test(it));
  // `name` is an argument unless it is a text.
  const named = is(keyword(maker, 'name'), 'external') ? ['name'] : [];
  const args = keys.includes('args') ? undefined : grapheneArguments(evaluator, given, [...keys, ...named]);
  return { name, type: typeNameOf(evaluator, wrappedClass(maker)), args };
}

/** Of `List(NonNull(Bed))` or `Field(lambda: Bed)`. */
function wrappedClass(wrapper: Call): ClassValue | undefined {
  const inner = known(wrapper.at(0) ?? null);
  if (is(inner, 'function')) return classIn(callBack(wrapper, inner, []));
  return is(inner, 'external') ? inner.call && wrappedClass(inner.call) : classIn(inner);
}

function mutationArguments(evaluator: Evaluator, mutation: ClassValue): Arguments | undefined {
  const holder = evaluator.ownMember(mutation, 'Arguments');
  if (!is(holder, 'class') || holder.facts.extends.length > 0) return undefined;
  const names = holder.facts.members.map(({ name }) => name);
  return grapheneArguments(evaluator, holder, names);
}

function grapheneArguments(evaluator: Evaluator, holder: Value, names: readonly string[]): Arguments {
  return new Map(
    names.map((name) => {
      const argument = known(evaluator.member(holder, name));
      const maker = is(argument, 'external') ? argument.call : undefined;
      const isRequired = maker && keyword(maker, 'required') === true && keyword(maker, 'default_value') === undefined;
      return [fieldNameOf(name, maker), isRequired ?? false];
    }),
  );
}

function isOfLibrary(value: Value): value is ExternalValue {
  return is(value, 'external') && PYTHON_PACKAGES.test(value.package);
}
