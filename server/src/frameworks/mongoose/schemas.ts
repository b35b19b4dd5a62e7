import type { Location } from '../../model/ids';
import { type Call, type ClassValue, is, plainText, type Tracer, type Value } from '../api';
import type { ModelColumn, Ref } from '../shared/tables/findings';
import { ancestry, classesOf, decoratedFields, decoratorsOf, placeOf } from '../shared/tables/reading/classes';
import { entriesOf, externalsOf, libraryName, option, textOption } from '../shared/tables/reading/values';
import { callsBeside } from '../shared/values';

export const MONGOOSE = /^(mongoose|@nestjs\/mongoose)$/;
const MAX_NESTING = 6;

export function mongooseRef(model: string): Ref {
  return `mongoose:${model}`;
}

export interface Schema {
  columns: ModelColumn[];
  collection?: string;
  class?: ClassValue;
}

function fieldOf(name: string, definition: Value | undefined, place: Location): ModelColumn {
  const declared = option(definition, 'type') ?? definition;
  const item = is(declared, 'array') ? declared.items[0] : undefined;
  const type = libraryName(option(item, 'type') ?? item ?? declared) ?? plainText(declared);
  const ref = textOption(definition, 'ref') ?? textOption(item, 'ref');
  const required = option(definition, 'required');
  return {
    name,
    ...place,
    type: is(declared, 'array') ? `${type ?? 'Mixed'}[]` : type,
    nullable: (is(required, 'array') ? required.items[0] : required) !== true,
    unique: option(definition, 'unique') === true || undefined,
    primary: name === '_id' || undefined,
    target: ref ? { ref: mongooseRef(ref) } : undefined,
  };
}

/** A nested object's fields are paths with dots, as in queries. */
function fieldsIn(definition: Value | undefined, place: Location, prefix = '', depth = 0): ModelColumn[] {
  return entriesOf(definition).flatMap(([name, value]) => {
    const type = option(value, 'type');
    const isNested = entriesOf(value).length > 0 && (type === undefined || option(type, 'type') !== undefined);
    if (value === false) return [];
    return isNested && depth < MAX_NESTING
      ? fieldsIn(value, place, `${prefix}${name}.`, depth + 1)
      : fieldOf(prefix + name, value, place);
  });
}

function timestampFields(timestamps: Value | undefined, place: Location): ModelColumn[] {
  if (timestamps !== true && !is(timestamps, 'object')) return [];
  return ['createdAt', 'updatedAt']
    .filter((name) => option(timestamps, name) !== false)
    .map((name) => ({ name: textOption(timestamps, name) ?? name, ...place, type: 'Date' }));
}

/** The calls that the schema's own file makes on it: `schema.add()`, `schema.set()`. */
export function callsOn(made: Call, method: string): Call[] {
  return callsBeside(made).filter(({ name }) => name === method);
}

function classFields(tracer: Tracer, value: ClassValue): ModelColumn[] {
  return decoratedFields(tracer.evaluator, ancestry(tracer.evaluator, value), MONGOOSE)
    .filter(({ decorators }) => decorators.has('Prop'))
    .map((field) => {
      const column = fieldOf(field.member.name, field.decorators.get('Prop')?.at(0), placeOf(tracer, field));
      return { ...column, type: column.type ?? field.member.typeText };
    });
}

/** What `new Schema()` or Nest's `SchemaFactory.createForClass()` made, or the plain object that `model()` also takes. */
export function readSchema(tracer: Tracer, value: Value | undefined, at: Location): Schema | undefined {
  const made = externalsOf(value).find((it) => MONGOOSE.test(it.package))?.call;
  if (!made && !is(value, 'object')) return undefined;
  const place = made ? tracer.locate(made.file, made.facts.line) : at;
  const original = made?.name === 'clone' ? readSchema(tracer, made.receiver, at) : undefined;
  const [own] = made?.name === 'createForClass' ? classesOf(made.at(0)) : [];
  const options = own
    ? decoratorsOf(tracer.evaluator, own.facts.decorators, own.closure, MONGOOSE).get('Schema')?.at(0)
    : made?.at(1);
  const setting = (name: string): Value | undefined =>
    (made &&
      callsOn(made, 'set')
        .findLast((call) => call.at(0) === name)
        ?.at(1)) ??
    option(options, name);
  const declared = [
    ...(original?.columns ?? []),
    ...(own ? classFields(tracer, own) : fieldsIn(made ? made.at(0) : value, place)),
    ...(made ? callsOn(made, 'add') : []).flatMap((call) =>
      fieldsIn(call.at(0), tracer.locate(call.file, call.facts.line)),
    ),
  ];
  const hasOwnId = setting('_id') === false || declared.some(({ name }) => name === '_id');
  const id = hasOwnId ? [] : [{ name: '_id', ...place, type: 'ObjectId', primary: true, nullable: false }];
  const columns = [...id, ...declared, ...timestampFields(setting('timestamps'), place)];
  return { columns, collection: plainText(setting('collection')), class: own };
}
