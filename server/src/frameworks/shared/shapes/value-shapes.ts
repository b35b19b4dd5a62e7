import { camelize } from 'inflection';
import {
  type Evaluator,
  externalBases,
  type ExternalValue,
  instanceOf,
  type InstanceValue,
  is,
  itemsOf,
  layersOf,
  plainText,
  UNKNOWN,
  type Value,
} from '../../api';
import { decoratorCallsOf } from '../functions';
import { callNamed, flattened, option } from '../values';
import { dumpedBy } from './marshmallow';
import { shapeOfSchema } from './object-schemas';
import { queriedBy } from './query-shapes';
import { serializedIn } from './serializers';
import {
  fieldCallOf,
  isClosed,
  isModelBase,
  ITEM,
  listShape,
  membersOf,
  namesOf,
  type ReplyShape,
  shapeWith,
  unionOf,
} from './shape';

const MAX_DEPTH = 5;

/** The shape that a value has as JSON. */
export function shapeOf(evaluator: Evaluator, value: Value | undefined, depth = 0): ReplyShape {
  if (typeof value !== 'object' || value === null) return shapeWith([]);
  if (depth > MAX_DEPTH) return shapeWith([], 1);
  const made = shapeAsMade(evaluator, value, depth);
  const gainsKeys = value.added !== undefined && value.added.keys().length > 0 && !is(value, 'object');
  return gainsKeys ? unionOf([made, shapeOf(evaluator, value.added, depth)]) : made;
}

function shapeAsMade(evaluator: Evaluator, value: Value, depth: number): ReplyShape {
  const inner = (it: Value | undefined): ReplyShape => shapeOf(evaluator, it, depth + 1);
  if (is(value, 'choice')) return unionOf(value.options.map((it) => shapeOf(evaluator, it, depth)));
  if (is(value, 'array')) return shapeWith([[ITEM, unionOf(itemsOf(value).slice(0, 3).map(inner))]]);
  if (is(value, 'object')) {
    const keys = evaluator.keys(value);
    const fields = keys.map((key): [string, ReplyShape] => [key, inner(evaluator.member(value, key))]);
    return { ...shapeWith(fields, Number(!isClosed(value))), keys };
  }
  if (is(value, 'external'))
    return (
      queriedBy(value) ??
      serializedIn(evaluator, value) ??
      dumpedBy(value) ??
      filteredBy(value) ??
      pageOf(value, inner) ??
      shapeWith([], 1)
    );
  const instance = is(value, 'class') ? instanceOf(value) : value;
  if (!is(instance, 'instance')) return shapeWith([], 1);
  const serializer = evaluator.ownMember(instance, 'toJSON');
  if (is(serializer, 'function')) return inner(evaluator.invoke(serializer));
  const fields = membersOf(evaluator, instance).flatMap(({ member, layer }) => {
    const declared = inner(member.type === undefined ? UNKNOWN : evaluator.evaluate(member.type, layer.frame));
    // An envelope's type seldom says what it was given.
    const { creation } = instance;
    const given =
      creation && declared.fields.size === 0
        ? (creation.argument(member.name) ?? evaluator.ownMember(instance, member.name))
        : undefined;
    const shape = given === undefined ? declared : unionOf([declared, inner(given)]);
    const exposure = decoratorCallsOf({ evaluator }, member.decorators, layer.frame).find(
      ({ name }) => name === 'Expose',
    );
    const field = fieldCallOf(evaluator, member, layer);
    if (field?.argument('exclude') === true) return [];
    const sentAs = plainText(field?.argument('serialization_alias') ?? option(evaluator, exposure?.at(0), 'name'));
    return (sentAs ? [sentAs] : namesOf(evaluator, member, layer)).map((name): [string, ReplyShape] => [name, shape]);
  });
  const isOpen =
    !externalBases(evaluator, instance).every(isModelBase) ||
    copiesArgument(evaluator, instance) ||
    allowsExtra(evaluator, instance);
  return {
    ...shapeWith(fields, Number(isOpen)),
    keys: spelledKeys(
      evaluator,
      instance,
      fields.map(([name]) => name),
    ),
  };
}

/** How a model of Pydantic's spells these in JSON. Undefined for another class, or under a generator that is not known. */
function spelledKeys(evaluator: Evaluator, instance: InstanceValue, names: string[]): string[] | undefined {
  if (!externalBases(evaluator, instance).some((it) => it.package === 'pydantic')) return undefined;
  const generator = settingsOf(evaluator, instance, 'alias_generator').find((it) => it !== null && it !== UNKNOWN);
  if (generator === undefined) return names;
  const isCamel = is(generator, 'external') && /^(to_camel|camelize)$/.test(generator.name ?? '');
  return isCamel ? names.map((name) => camelize(name, true)) : undefined;
}

function settingsOf(evaluator: Evaluator, instance: InstanceValue, name: string): Value[] {
  const configs = ['model_config', 'Config'].map((it) => evaluator.member(instance.class, it));
  return configs.map((it) => {
    const made = callNamed(it, 'ConfigDict');
    return (made ? made.argument(name) : option(evaluator, it, name)) ?? null;
  });
}

/** Such a model of Pydantic's keeps the fields that it does not declare. */
function allowsExtra(evaluator: Evaluator, instance: InstanceValue): boolean {
  const keywords = [...layersOf(evaluator, instance)].flatMap((layer) => layer.class.facts.keywords ?? []);
  return (
    settingsOf(evaluator, instance, 'extra').some((it) => (is(it, 'external') ? it.name : it) === 'allow') ||
    keywords.some(([key, value]) => key === 'extra' && value === 'allow')
  );
}

/** `constructor(partial) { Object.assign(this, partial) }`. */
function copiesArgument(evaluator: Evaluator, instance: InstanceValue): boolean {
  return [...layersOf(evaluator, instance)].some(({ class: { file, facts } }) => {
    const calls = facts.construct === undefined ? [] : file.scope(facts.construct).calls;
    return calls.some((index) => file.lastNameOf(file.code.calls[index]?.callee ?? null) === 'assign');
  });
}

/** What `pick(row, names)` and an object schema's `parse` let through. */
function filteredBy({ call, package: library }: ExternalValue): ReplyShape | undefined {
  if (library === 'zod' && /^parse(Async)?$/.test(call?.name ?? '')) return shapeOfSchema(call?.receiver);
  const picked = /^(lodash|es-toolkit|remeda|radash)/.test(library) && call?.name === 'pick' ? call.args.slice(1) : [];
  const names = picked.flatMap((it) => flattened(it)).map(plainText);
  const fields = names.flatMap((name): [string, ReplyShape][] =>
    name === undefined ? [] : [[name, shapeWith([], 1)]],
  );
  return fields.length > 0 ? shapeWith(fields, names.length - fields.length) : undefined;
}

/** `Page[Order]`, as fastapi-pagination and its like name it. */
function pageOf(
  { path, typeArgs = [] }: ExternalValue,
  shapeOfItem: (item: Value) => ReplyShape,
): ReplyShape | undefined {
  const [item] = typeArgs;
  return item !== undefined && path.endsWith('Page<>')
    ? shapeWith([['items', listShape(shapeOfItem(item))]], 1)
    : undefined;
}
