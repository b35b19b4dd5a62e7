import { type Call, type ExternalValue, is, plainText, stepsOf, type Value } from '../../api';
import { flattened } from '../values';
import { ITEM, listShape, type ReplyShape, shapeWith } from './shape';

const BUILDERS = /^(knex|kysely)$/;
const SELECTS = /^(select|columns?|returning|first|count(Distinct)?|sum|avg|min|max)$/;
const GIVES_ROW = /^(first|last|get|executeTakeFirst(OrThrow)?)$/;
/** After these, a query gives what it gave before. */
const KEEPS_ROWS =
  /^(from|(and|or)?[wW]here\w*|\w*[jJ]oin|(order|group)_?[bB]y\w*|having|limit|offset|distinct|filter|exclude|all|execute|annotate|values)$/;

function callsOf(query: ExternalValue): Call[] {
  return stepsOf(query).flatMap(({ call }) => call ?? []);
}

/** Undefined stands for a name that is not known. */
function rowsWith(names: readonly (string | undefined)[], last: Call): ReplyShape | undefined {
  const { name: method = '' } = last;
  const isOneRow = GIVES_ROW.test(method) || method === 'aggregate';
  if (names.length === 0 || !(isOneRow || KEEPS_ROWS.test(method) || SELECTS.test(method))) return undefined;
  const fields = names.flatMap((name): [string, ReplyShape][] =>
    name === undefined ? [] : [[name, shapeWith([], 1)]],
  );
  const row = shapeWith(fields, Number(fields.length < names.length));
  return isOneRow ? row : listShape(row);
}

/** `select('id', 'orders.total as sum')`, of Knex and Kysely. */
export function selectedByBuilder(query: ExternalValue): ReplyShape | undefined {
  if (!query.call || !BUILDERS.test(query.package)) return undefined;
  const calls = callsOf(query);
  const selected = calls
    .filter(({ name = '' }) => SELECTS.test(name))
    .flatMap(({ args }) => args.flatMap((it) => flattened(it)));
  // A callback or `selectAll` may add any column.
  const mayAddMore = calls.some(({ name = '' }) => /^(selectAll|modify|\$if|\$call)$/.test(name));
  const shape = rowsWith([...selected.flatMap(resultNamesOf), ...(mayAddMore ? [undefined] : [])], query.call);
  return calls.some(({ name }) => name === 'first') ? (shape?.fields.get(ITEM) ?? shape) : shape;
}

function resultNamesOf(selection: Value): (string | undefined)[] {
  if (is(selection, 'object')) return selection.keys();
  const alias =
    is(selection, 'external') && /^(as|raw)$/.test(selection.call?.name ?? '') ? selection.call?.at(0) : selection;
  return [/(?:^|\.|\bas )"?(\w+)"?$/i.exec(plainText(alias) ?? '')?.[1]];
}

/** `values('id', total=Sum('price'))` with the annotations after it, and `aggregate(total=…)`. */
export function selectedByDjango(query: ExternalValue): ReplyShape | undefined {
  const calls = query.package === 'django' ? callsOf(query) : [];
  const start = calls.findLastIndex(({ name }) => name === 'values' || name === 'aggregate');
  const picking = calls[start];
  if (!query.call || !picking) return undefined;
  const keysOf = ({ facts: { keywords = [] } }: Call): (string | undefined)[] =>
    keywords.map(([key]) => (typeof key === 'string' ? key : undefined));
  const picked = [...picking.args.map(plainText), ...keysOf(picking)];
  const annotated = calls.slice(start).filter(({ name }) => name === 'annotate');
  return picked.length > 0 ? rowsWith([...picked, ...annotated.flatMap(keysOf)], query.call) : undefined;
}
