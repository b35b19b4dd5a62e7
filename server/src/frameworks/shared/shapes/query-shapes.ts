import { resultColumns } from '../../../languages/sql/column-uses';
import { type ExternalValue, is, stepsOf, type Value } from '../../api';
import { drizzleRefs } from '../../drizzle/tables';
import { prismaRef } from '../../prisma/models';
import { sqlOf, UNKNOWN_NAME } from '../../sql/texts';
import { firstCallOf, option } from '../values';
import { selectedByBuilder, selectedByDjango } from './chained-selections';
import { allTexts } from './field-values';
import { isClosed, ITEM, listShape, type ReplyShape, rowShape, shapeWith, unionOf } from './shape';

const KEEPS_ITEMS = /^(slice|filter|sort|toSorted|reverse|all|execute)$/;
const PICKS_ITEM = /^(at|find|get)$/;
const MONGOOSE_QUERY = /\.(find|findOne|findById)\(\)(?:\.(?:sort|skip|limit|select|populate|lean|exec)\(\))*$/;
const DRIZZLE_SELECT = /\.(from|where|orderBy|groupBy|limit|offset|\w+Join)\(\)$/;

/** The shape of what a query gives. Undefined for any other value of a library. */
export function queriedBy(value: ExternalValue | undefined): ReplyShape | undefined {
  if (!value) return undefined;
  const { call, parent, name } = value;
  const isItem = !call && (name === '0' || value.path.endsWith(ITEM));
  const list = isItem ? parent : PICKS_ITEM.test(call?.name ?? '') ? parent?.parent : undefined;
  const item = queriedBy(list)?.fields.get(ITEM);
  const kept = KEEPS_ITEMS.test(call?.name ?? '') ? queriedBy(parent?.parent) : undefined;
  return (
    selectedBySql(value) ??
    item ??
    kept ??
    selectedByPrisma(value) ??
    selectedByDrizzle(value) ??
    selectedByMongoose(value) ??
    selectedByBuilder(value) ??
    selectedByDjango(value) ??
    listedBy(value)
  );
}

/** A row with the keys of `select: { … }`, or of its like. */
function rowOf(selection: Value | undefined): ReplyShape | undefined {
  if (!is(selection, 'object')) return undefined;
  const picked = selection.keys().filter((name) => selection.get(name) !== false);
  const fields = picked.map((name): [string, ReplyShape] => [name, relatedBy(selection.get(name))]);
  return shapeWith(fields, Number(!isClosed(selection)));
}

/** A relation is one row or a list of them, and only its model says which. */
function relatedBy(query: Value | undefined): ReplyShape {
  const row = is(query, 'object') ? rowOf(query.get('select')) : undefined;
  return row ? unionOf([row, listShape(row)]) : shapeWith([], 1);
}

function selectedByPrisma({ call, parent, module, path }: ExternalValue): ReplyShape | undefined {
  if (!call || !/^(find\w+|create|update|upsert)$/.test(call.name ?? '') || !/prisma/i.test(module + path))
    return undefined;
  const clause = (key: string): Value | undefined => option(call.evaluator, call.at(0), key);
  const model = clause('select') === undefined ? parent?.parent?.name : undefined;
  const whole = rowShape(model === undefined ? [] : [prismaRef(model)]);
  const row = rowOf(clause('select')) ?? unionOf([rowOf(clause('include')) ?? shapeWith([]), whole]);
  return call.name === 'findMany' ? listShape(row) : row;
}

function selectedByDrizzle(rows: ExternalValue): ReplyShape | undefined {
  const { call, parent, path } = rows;
  if (!call || rows.package !== 'drizzle-orm') return undefined;
  const tableOf = (method: RegExp): ReplyShape => rowShape(drizzleRefs(firstCallOf(rows, method)?.at(0)));
  if (call.name === 'returning') return listShape(rowOf(call.at(0)) ?? tableOf(/^(insert|update|delete)$/));
  if (DRIZZLE_SELECT.test(path)) {
    const selection = firstCallOf(rows, /^select(Distinct)?$/)?.at(0);
    // With a join, each table's row stands under that table's name.
    const isWhole = selection === undefined && !path.includes('Join');
    return listShape(rowOf(selection) ?? (isWhole ? tableOf(/^from$/) : shapeWith([], 1)));
  }
  if (call.name !== 'findMany' && call.name !== 'findFirst') return undefined;
  const [columns, ...added] = ['columns', 'with', 'extras'].map((key) => option(call.evaluator, call.at(0), key));
  const picked = rowOf(columns);
  const left = is(columns, 'object') ? columns.keys() : undefined;
  const own = picked?.fields.size ? picked : rowShape([`drizzle:${parent?.parent?.name}`], left);
  const row = unionOf([own, ...added.flatMap((it) => (it === undefined ? [] : (rowOf(it) ?? shapeWith([], 1))))]);
  return call.name === 'findMany' ? listShape(row) : row;
}

/** `find().select('name email')`, or the same as a second argument. What is populated comes along. */
function selectedByMongoose(query: ExternalValue): ReplyShape | undefined {
  const finder = query.package === 'mongoose' ? MONGOOSE_QUERY.exec(query.path)?.[1] : undefined;
  const calls = finder ? stepsOf(query).flatMap(({ call }) => call ?? []) : [];
  const given = (method: string | undefined, position: number): Value[] =>
    calls.flatMap((call) => (call.name === method ? [call.at(position) ?? null] : [])).filter((it) => it !== null);
  const selections = [...given('select', 0), ...given(finder, 1)];
  const texts = allTexts([...selections, ...given('populate', 0)]);
  const names = selections.length > 0 ? texts?.join(' ').trim().split(/\s+/) : undefined;
  // With `-` or `+`, it names what differs from the whole document.
  if (!names?.every((name) => /^\w/.test(name))) return undefined;
  const row = shapeWith(['_id', ...names].map((name) => [name.replace(/\..*/, ''), shapeWith([], 1)]));
  return finder === 'find' ? listShape(row) : row;
}

/** A query that gives a list, of rows whose fields it does not name. */
function listedBy({ package: library, path }: ExternalValue): ReplyShape | undefined {
  const isList =
    (library === 'sequelize' && path.endsWith('.findAll()')) ||
    (library === 'mongoose' && MONGOOSE_QUERY.exec(path)?.[1] === 'find');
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
