import { resultColumns } from '../../../languages/sql/column-uses';
import type { MemberFact } from '../../../model/code-facts';
import { addToList } from '../../../model/list-map';
import {
  type Evaluator,
  externalBases,
  type ExternalValue,
  instanceOf,
  type InstanceValue,
  is,
  itemsOf,
  type Layer,
  layersOf,
  type ObjectValue,
  plainText,
  stepsOf,
  UNKNOWN,
  type Value,
} from '../../api';
import { sqlOf, UNKNOWN_NAME } from '../../sql/texts';
import { callNamed, firstCallOf, flattened, option } from '../values';

/** The fields of a JSON value, as far as the code tells. */
export interface ReplyShape {
  /** By `plainField`. The items of a list are the field `ITEM`. */
  fields: Map<string, ReplyShape>;
  /** How many of its parts are not known, and may hold any field. */
  unknownParts: number;
  /** Prisma's models whose whole rows it may be. Their fields are among the unknown parts. */
  rowsOf?: string[];
}

export const ITEM = '[]';

const MAX_DEPTH = 5;
const KEEPS_ITEMS = /^(slice|filter|sort|toSorted|reverse)$/;
const MODEL_BASE = /^(BaseModel|SQLModel|Schema|TypedDict|Generic)$/;

/** Servers and clients often spell one field in two cases. */
export function plainField(name: string): string {
  return name.replaceAll('_', '').toLowerCase();
}

export function unionOf(shapes: readonly ReplyShape[]): ReplyShape {
  const parts = new Map<string, ReplyShape[]>();
  for (const { fields } of shapes) for (const [name, shape] of fields) addToList(parts, name, shape);
  return {
    fields: new Map(Array.from(parts, ([name, all]) => [name, unionOf(all)])),
    unknownParts: shapes.reduce((sum, it) => sum + it.unknownParts, 0),
    rowsOf: shapes.flatMap(({ rowsOf = [] }) => rowsOf),
  };
}

export function shapeWith(fields: [name: string, shape: ReplyShape][], unknownParts = 0): ReplyShape {
  return { fields: new Map(fields.map(([name, shape]) => [plainField(name), shape])), unknownParts };
}

export function shapeOf(evaluator: Evaluator, value: Value | undefined, depth = 0): ReplyShape {
  const inner = (it: Value | undefined): ReplyShape => shapeOf(evaluator, it, depth + 1);
  if (typeof value !== 'object' || value === null) return shapeWith([]);
  if (depth > MAX_DEPTH) return shapeWith([], 1);
  if (is(value, 'choice')) return unionOf(value.options.map((it) => shapeOf(evaluator, it, depth)));
  if (is(value, 'array')) return shapeWith([[ITEM, unionOf(itemsOf(value).slice(0, 3).map(inner))]]);
  if (is(value, 'object'))
    return shapeWith(
      evaluator.keys(value).map((name) => [name, inner(evaluator.member(value, name))]),
      Number(!isClosed(value)),
    );
  if (is(value, 'external') && KEEPS_ITEMS.test(value.call?.name ?? '') && selectedBy(value.parent?.parent))
    return shapeOf(evaluator, value.parent?.parent, depth);
  if (is(value, 'external'))
    return selectedBy(value) ?? selectedBySql(value) ?? filteredBy(value) ?? listedBy(value) ?? shapeWith([], 1);
  const instance = is(value, 'class') ? instanceOf(value) : value;
  if (!is(instance, 'instance')) return shapeWith([], 1);
  const serializer = evaluator.ownMember(instance, 'toJSON');
  if (is(serializer, 'function')) return inner(evaluator.invoke(serializer));
  const fields = membersOf(evaluator, instance).flatMap(({ member, layer }) => {
    const shape = inner(member.type === undefined ? UNKNOWN : evaluator.evaluate(member.type, layer.frame));
    const field = callNamed(evaluator.evaluate(member.value ?? null, layer.frame), 'Field');
    const sentAs = plainText(field?.argument('serialization_alias'));
    return (sentAs ? [sentAs] : namesOf(evaluator, member, layer)).map((name): [string, ReplyShape] => [name, shape]);
  });
  return shapeWith(fields, Number(!externalBases(evaluator, instance).every(isModelBase)));
}

/** The rows of a query that lists its columns: Prisma's `select: { … }`, and Drizzle's `select({ … })`. */
function selectedBy(rows: ExternalValue | undefined): ReplyShape | undefined {
  if (!rows) return undefined;
  const rowOf = (selection: Value | undefined): ReplyShape | undefined =>
    is(selection, 'object')
      ? shapeWith(
          selection.keys().map((name) => [name, relatedBy(selection.get(name))]),
          Number(!isClosed(selection)),
        )
      : undefined;
  // A relation is one row or a list of them, and only its model says which.
  const relatedBy = (query: Value | undefined): ReplyShape => {
    const row = is(query, 'object') ? rowOf(query.get('select')) : undefined;
    return row ? unionOf([row, shapeWith([[ITEM, row]])]) : shapeWith([], 1);
  };
  const listOf = (row: ReplyShape | undefined): ReplyShape | undefined => row && shapeWith([[ITEM, row]]);
  const { call, parent, name } = rows;
  if (!call) return parent && name === '0' ? selectedBy(parent)?.fields.get(ITEM) : undefined;
  if (rows.package === 'drizzle-orm' && /\.(from|where|orderBy|groupBy|limit|offset|\w+Join)\(\)$/.test(rows.path))
    return listOf(rowOf(firstCallOf(rows, /^select(Distinct)?$/)?.at(0)));
  if (!/^(find\w+|create|update|upsert)$/.test(call.name ?? '') || !/prisma/i.test(rows.module + rows.path))
    return undefined;
  const clause = (key: string): Value | undefined => option(call.evaluator, call.at(0), key);
  const model = clause('select') === undefined ? parent?.parent?.name : undefined;
  const whole = { ...shapeWith([], 1), rowsOf: model === undefined ? [] : [model] };
  const row = rowOf(clause('select')) ?? unionOf([rowOf(clause('include')) ?? shapeWith([]), whole]);
  return call.name === 'findMany' ? listOf(row) : row;
}

/** A query that gives a list, of rows whose fields it does not name. */
function listedBy({ package: library, path }: ExternalValue): ReplyShape | undefined {
  const isList =
    (library === 'sequelize' && path.endsWith('.findAll()')) ||
    (library === 'mongoose' && /\.find\(\)(\.(sort|skip|limit|select|populate|lean|exec)\(\))*$/.test(path));
  return isList ? shapeWith([[ITEM, shapeWith([], 1)]]) : undefined;
}

/** The rows that a driver gives for a `SELECT`, or the first of them. */
function selectedBySql(value: ExternalValue): ReplyShape | undefined {
  const [, runner = '', rest = ''] =
    /\.(query|fetch|all|get|\$queryRaw(?:Unsafe)?)\(\)((?:\.rows|\.0)*)$/.exec(value.path) ?? [];
  const texts = runner ? stepsOf(value).flatMap(({ call }) => (call ? sqlOf(call) : [])) : [];
  const lists = texts.map(resultColumns).filter((it) => it !== undefined);
  if (lists.length === 0 || lists.length < texts.length) return undefined;
  // pg and mysql2 hand the rows over inside something else.
  const wrapper = /^(pg|@neondatabase)/.test(value.package) ? '.rows' : value.package.startsWith('mysql2') ? '.0' : '';
  const row = shapeWith(
    lists.flat().map((name) => [name, shapeWith([], 1)]),
    Number(lists.flat().some((it) => it.includes(UNKNOWN_NAME))),
  );
  if (runner === 'get' || rest === `${wrapper}.0`) return row;
  return rest === wrapper ? shapeWith([[ITEM, row]]) : undefined;
}

/** What `pick(row, names)` and an object schema's `parse` let through. */
function filteredBy({ call, package: library }: ExternalValue): ReplyShape | undefined {
  const schema = library === 'zod' && call?.name === 'parse' ? callNamed(call.receiver, 'object')?.at(0) : undefined;
  const picked = /^(lodash|es-toolkit|remeda|radash)/.test(library) && call?.name === 'pick' ? call.args.slice(1) : [];
  const names =
    is(schema, 'object') && isClosed(schema) ? schema.keys() : picked.flatMap((it) => flattened(it)).map(plainText);
  const fields = names.flatMap((name): [string, ReplyShape][] =>
    name === undefined ? [] : [[name, shapeWith([], 1)]],
  );
  return fields.length > 0 ? shapeWith(fields, names.length - fields.length) : undefined;
}

/** It has no key besides those that it lists. */
export function isClosed(object: ObjectValue): boolean {
  return object.get('\0') === undefined;
}

export function isModelBase({ parent }: ExternalValue): boolean {
  return MODEL_BASE.test(parent?.name ?? '');
}

/** The fields and properties of a class and its bases, each by its last declaration. */
export function membersOf(evaluator: Evaluator, instance: InstanceValue): { member: MemberFact; layer: Layer }[] {
  const all = [...layersOf(evaluator, instance)].flatMap((layer) =>
    layer.class.facts.members.map((member) => ({ member, layer })),
  );
  const data = all.filter(({ member }) => member.kind !== 'method');
  return [...new Map(data.toReversed().map((it) => [it.member.name, it])).values()];
}

/** A field's own name, and those that it is given in JSON. */
export function namesOf(evaluator: Evaluator, { name, value }: MemberFact, { frame }: Layer): string[] {
  const field = callNamed(evaluator.evaluate(value ?? null, frame), 'Field');
  return [
    name,
    ...['alias', 'serialization_alias', 'validation_alias'].flatMap((it) => plainText(field?.argument(it)) ?? []),
  ];
}
