import { type Call, type ExternalValue, is, itemsOf, known, plainText, stepsOf, type Value } from '../../api';
import { plainTextsIn } from '../values';
import { allTexts, type FieldValues, listedTexts } from './field-values';
import { isClosed, listShape, type ReplyShape, shapeWith } from './shape';

export interface SchemaField {
  isRequired: boolean;
  /** Absent where they are not known. */
  values?: FieldValues;
  /** Those of an object that it holds, or of each in its list. */
  inner?: Map<string, SchemaField>;
}

/** A field that a route's schema knows. */
export interface InputField extends SchemaField {
  /** Any of them will do. */
  names: string[];
}

interface DeclaredField extends SchemaField {
  schema: Value | undefined;
}

const ADDS_FIELDS = /^((strict|loose)O|o)bject$|^((safeE|e)xtend|keys|shape|append)$/;
/** With one of these a field may be left out, whatever else is said of it. */
const FILLS_IN =
  /^(default|prefault|catch|failover|fallback|ensure|when|any|unknown|undefined|void|preprocess|custom|lazy)$/;
const LOOSENS = /^((exactO|o)ptional|nullish|notRequired)$/;
const DEMANDS = /^(required|nonoptional|nonOptional|exist|defined)$/;
/** With one of these a field takes other values than its first step says. */
const WIDENS = /^(or|catch|allow|empty|insensitive|lowercase|uppercase|trim|transform|when|array)$/;
/** After any other step than these, what a schema gives may have more keys than it names. */
const TAKES_FIELDS = /^(object|strictObject|extend|safeExtend|pick|omit)$/;
const KEEPS_FIELDS =
  /^(array|partial|required|strict|strip|optional|null(able|ish)|describe|meta|openapi|readonly|refine|superRefine|min|max)$/;
const MAX_DEPTH = 4;

export function isSchema(value: Value): value is ExternalValue {
  return is(value, 'external') && /zod|joi|celebrate|yup|valibot/.test(value.package);
}

export function schemaFields(schema: Value | undefined, depth = 0): Map<string, SchemaField> {
  const fields = Array.from(declaredFields(schema, depth), ([name, field]): [string, SchemaField] => {
    const { isRequired, values } = field;
    const isFilledIn = callsThatMake(field.schema).some(({ method }) => FILLS_IN.test(method));
    const inner = isFilledIn ? undefined : schemaFields(itemSchemaOf(field.schema), depth + 1);
    return [name, { isRequired, values, inner: inner?.size ? inner : undefined }];
  });
  return new Map(fields);
}

/** Any other schema than a list's stands for itself. */
function itemSchemaOf(schema: Value | undefined): Value | undefined {
  const [first, ...rest] = callsThatMake(schema);
  if (first?.method !== 'array') return schema;
  // Joi and Yup are told of the items afterwards.
  const told = rest.find(({ method }) => method === 'items' || method === 'of') ?? first;
  return told.call.args.length === 1 ? told.call.at(0) : undefined;
}

/** What a schema of zod's lets through: it strips the keys that it does not name. */
export function shapeOfSchema(schema: Value | undefined, depth = 0): ReplyShape {
  const steps = depth < MAX_DEPTH ? callsThatMake(schema) : [];
  const [first] = steps;
  if (first?.library !== 'zod' || !steps.every(keepsToFields)) return shapeWith([], 1);
  if (first.method === 'array') return listShape(shapeOfSchema(first.call.at(0), depth + 1));
  const listing = steps.find(({ method }) => method === 'array');
  if (listing) return listShape(shapeOfSchema(listing.call.receiver, depth + 1));
  const fields = Array.from(declaredFields(schema, depth), ([name, field]): [string, ReplyShape] => [
    name,
    shapeOfSchema(field.schema, depth + 1),
  ]);
  return shapeWith(fields, Number(fields.length === 0));
}

function keepsToFields({ method, call }: { method: string; call: Call }): boolean {
  const given = call.at(0);
  if (method === 'merge') {
    const steps = callsThatMake(given);
    return steps.length > 0 && steps.every(keepsToFields);
  }
  return TAKES_FIELDS.test(method) ? is(given, 'object') && isClosed(given) : KEEPS_FIELDS.test(method);
}

function declaredFields(schema: Value | undefined, depth: number): Map<string, DeclaredField> {
  const fields = new Map<string, DeclaredField>();
  const include = (other: Value | undefined): void => {
    for (const [name, field] of declaredFields(other, depth + 1)) fields.set(name, field);
  };
  for (const { method, call, library } of depth < MAX_DEPTH ? callsThatMake(schema) : []) {
    // Valibot has functions that take the schema, where the others have methods.
    const wraps = library === 'valibot' && !ADDS_FIELDS.test(method);
    if (wraps && /^(pipe|partial|required|omit|pick)$/.test(method)) include(call.at(0));
    const given = call.at(wraps ? 1 : 0);
    const keys = is(given, 'object') ? given.keys() : plainTextsIn(given);
    if (ADDS_FIELDS.test(method))
      for (const key of keys) fields.set(key, fieldOf(call.evaluator.member(given, key), depth));
    else if (/^(merge|and|concat)$/.test(method)) include(given);
    else if (/^(array|or|catch|fork)$/.test(method)) fields.clear();
    for (const [name, field] of fields) {
      const isMeant = keys.length === 0 || keys.includes(name);
      if (method === 'partial' && isMeant) field.isRequired = false;
      // To Joi and Yup, it is the object itself that is required.
      if (method === 'required' && isMeant && demandsByDefault(library)) field.isRequired = true;
      if ((method === 'omit' && keys.includes(name)) || (method === 'pick' && !keys.includes(name)))
        fields.delete(name);
    }
  }
  return fields;
}

export function requiredFields(schema: Value | undefined): string[] {
  return [...schemaFields(schema)].flatMap(([name, field]) => (field.isRequired ? name : []));
}

function fieldOf(schema: Value | undefined, depth: number): DeclaredField {
  return { schema, isRequired: isRequired(schema, depth), values: valuesOf(schema, depth) };
}

function valuesOf(field: Value | undefined, depth: number): FieldValues | undefined {
  const steps = depth < MAX_DEPTH ? callsThatMake(field) : [];
  const [first] = steps;
  if (!first || steps.some(({ method }) => WIDENS.test(method))) return undefined;
  const { method, call, library } = first;
  const listings = steps.filter((it) => /^(enum|nativeEnum|picklist|oneOf|literal|valid)$/.test(it.method));
  const [listing] = listings;
  if (listing)
    return listings.length > 1 ? undefined : (listedTexts(listing.call.at(0)) ?? allTexts(listing.call.args));
  if (/^(optional|nullish|nullable|pipe)$/.test(method)) return valuesOf(call.at(0), depth + 1);
  // Joi and Yup convert what they are given, and so does `z.coerce`.
  const converts = !demandsByDefault(library) || call.receiverName === 'coerce';
  return !converts && (method === 'string' || method === 'number' || method === 'boolean') ? method : undefined;
}

function isRequired(field: Value | undefined, depth: number): boolean {
  const steps = depth < MAX_DEPTH ? callsThatMake(field) : [];
  if (steps.some(({ method }) => FILLS_IN.test(method))) return false;
  let isDemanded = demandsByDefault(steps[0]?.library ?? '');
  for (const { method, call, library } of steps) {
    const isDemand = DEMANDS.test(method) || (method === 'presence' && plainText(call.at(0)) === 'required');
    const takesOthers = /^(or|union)$/.test(method) || (library === 'valibot' && /^(pipe|nullable)$/.test(method));
    const others = !takesOthers ? [] : method === 'union' ? itemsOf(call.at(0)) : [call.at(0)];
    if (isDemand) isDemanded = true;
    else if (LOOSENS.test(method) || others.some((it) => !isRequired(it, depth + 1))) isDemanded = false;
  }
  return isDemanded;
}

function demandsByDefault(library: string): boolean {
  return /zod|valibot/.test(library);
}

function callsThatMake(schema: Value | undefined): { method: string; call: Call; library: string }[] {
  const value = known(schema ?? null);
  if (!isSchema(value)) return [];
  return stepsOf(value).flatMap(({ call, parent }) =>
    call ? { method: parent?.name ?? '', call, library: value.package } : [],
  );
}
