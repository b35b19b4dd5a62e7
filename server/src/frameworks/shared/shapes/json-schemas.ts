import { type Call, is, known, plainText, type Value } from '../../api';
import { callNamed, option, plainTextsIn } from '../values';
import { listedTexts } from './field-values';
import { isSchema, type SchemaField, schemaFields, shapeOfSchema } from './object-schemas';
import { isClosed, listShape, type ReplyShape, shapeWith, unionOf } from './shape';

const MAX_DEPTH = 4;
/** With one of these, a schema takes or lets through more than its `properties`. */
const WIDENS = ['additionalProperties', 'patternProperties', 'allOf', 'anyOf', 'oneOf', '$ref'];

/** What JSON Schema and TypeBox both say of one level. */
interface Level {
  /** Undefined unless it is an object whose properties are all known. */
  properties?: Map<string, Value>;
  required: string[];
  items?: Value;
  isOpen: boolean;
}

/** A part of the `schema` among the options of a route of Fastify's: its `body`, `querystring` or `response`. */
export function routeSchemaIn(registration: readonly Call[], part: string): Value | undefined {
  const schemas = registration.flatMap(({ args, evaluator }) =>
    args.map((it) => option(evaluator, option(evaluator, it, 'schema'), part)),
  );
  return schemas.find((it) => it !== undefined);
}

/** Of a schema in JSON Schema, TypeBox, or a library such as zod. */
export function fieldsOfAnySchema(schema: Value | undefined): Map<string, SchemaField> {
  if (isSchema(known(schema ?? null))) return schemaFields(schema);
  const { properties = new Map<string, Value>(), required } = levelOf(schema);
  return new Map(
    Array.from(properties, ([name, field]): [string, SchemaField] => {
      const setting = (key: string): Value | undefined =>
        settingsOf(field)
          .map((it) => (is(it, 'object') ? it.get(key) : undefined))
          .find((it) => it !== undefined);
      return [
        name,
        {
          isRequired: required.includes(name) && setting('default') === undefined,
          values: listedTexts(setting('enum')),
        },
      ];
    }),
  );
}

/** Fastify writes only what the schema of a reply names. Undefined where no success has one. */
export function serializedByRoute(registration: readonly Call[]): ReplyShape | undefined {
  const byStatus = routeSchemaIn(registration, 'response');
  if (!is(byStatus, 'object')) return undefined;
  const shapes = byStatus
    .keys()
    .flatMap((status) => (status.startsWith('2') ? shapeOfAnySchema(byStatus.get(status), 0) : []));
  return shapes.some(({ fields }) => fields.size > 0) ? unionOf(shapes) : undefined;
}

function shapeOfAnySchema(schema: Value | undefined, depth: number): ReplyShape {
  if (isSchema(known(schema ?? null))) return shapeOfSchema(schema);
  const { properties, items, isOpen } = depth < MAX_DEPTH ? levelOf(schema) : levelOf(null);
  if (items !== undefined) return listShape(shapeOfAnySchema(items, depth + 1));
  const fields = Array.from(properties ?? [], ([name, it]): [string, ReplyShape] => [
    name,
    shapeOfAnySchema(it, depth + 1),
  ]);
  return shapeWith(fields, Number(isOpen || !properties));
}

function levelOf(given: Value | undefined): Level {
  const schema = known(callNamed(given, 'Optional')?.at(0) ?? given ?? null);
  const setting = (key: string): Value | undefined => (is(schema, 'object') ? schema.get(key) : undefined);
  const typed = is(schema, 'external') && schema.package.includes('typebox') ? schema : undefined;
  const declared = callNamed(typed, 'Object')?.at(0) ?? setting('properties');
  const properties =
    is(declared, 'object') && isClosed(declared)
      ? new Map(declared.keys().map((key) => [key, declared.get(key) ?? null]))
      : undefined;
  const isDemanded = ([, field]: [string, Value]): boolean =>
    is(field, 'external') && field.call !== undefined && !callNamed(field, 'Optional');
  const options = settingsOf(schema).filter((it) => is(it, 'object'));
  return {
    properties,
    required: typed
      ? [...(properties ?? [])].filter(isDemanded).map(([name]) => name)
      : plainTextsIn(setting('required')),
    items: callNamed(typed, 'Array')?.at(0) ?? (plainText(setting('type')) === 'array' ? setting('items') : undefined),
    isOpen: options.some((it) => WIDENS.some((key) => (it.get(key) ?? false) !== false)),
  };
}

/** A schema's own keywords. TypeBox takes them as a last argument. */
function settingsOf(schema: Value): Value[] {
  if (!is(schema, 'external')) return [schema];
  return schema.call?.args.slice(callNamed(schema, 'Object') ? 1 : 0) ?? [];
}
