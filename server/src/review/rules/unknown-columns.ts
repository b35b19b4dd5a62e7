import type { Database } from '../../frameworks/shared/tables/assemble';
import { tableRef, type UseFinding } from '../../frameworks/shared/tables/findings';
import { isMigration } from '../../frameworks/shared/tables/migrations/paths';
import { chainAround } from '../../frameworks/shared/tables/reading/chains';
import { option, plainTextsIn } from '../../frameworks/shared/values';
import { UNKNOWN_NAME } from '../../frameworks/sql/texts';
import type { Call } from '../../graph/evaluator/call';
import { declaredMember, externalBases } from '../../graph/evaluator/classes';
import { is } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import type { Expr, Property } from '../../model/code-facts';
import { type FileKey, keyOf, type Location } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import type { Table } from '../../model/surface';
import { escapePattern, wholeWord } from '../../text/patterns';
import { type Change, placesOf, type Rule, verdict } from '../change';
import { databaseOf, isMadeAtRunTime } from '../database';
import type { Inspector } from '../inspector';

interface UnknownColumn {
  table: Table;
  name: string;
  at: Location;
}

/** The methods whose keywords, or whose first object's keys, are the fields of one model. */
const TAKES_FIELDS =
  /^(a?(filter|exclude|get|create|update|get_or_create|update_or_create)|filter_by|find|findOne\w*|(count|delete|update)(Documents|One|Many)|exists)$/;
const CLAUSE = /^(where|data)$/;
const NO_FIELD = /^(pk|id|(create_)?defaults|\$.*|AND|OR|NOT)$/;
/** Every table has them, and no schema lists them. */
const SYSTEM_COLUMN = /^(rowid|oid|ctid|xmin|xmax|tableoid|rank)$/i;

/** Columns that the change names, and that their table never had. */
export const unknownColumns: Rule = (change) => {
  const sources = change.written.filter((key) => change.after.index.file(key)?.role !== 'test');
  const bySubject = new Map<string, UnknownColumn[]>();
  for (const column of sources.flatMap((key) => newlyNamedIn(change, key)))
    addToList(bySubject, subjectOf(column), column);
  return Array.from(bySubject, ([subject, all]): ReviewFinding => {
    const affected = placesOf(all.map(({ at }) => at));
    const message = `The column ${subject} is named, but no model or migration has it.`;
    return {
      rule: 'dropped-column',
      subject,
      ...(affected[0] as Location),
      ...verdict(message, 'it may be made in a way that is not read'),
      remedy: 'Correct the name, or add the column.',
      affected,
    };
  });
};

function newlyNamedIn(change: Change, key: FileKey): UnknownColumn[] {
  const { before, after } = change;
  const unknown = unknownIn(after, key);
  if (unknown.length === 0) return [];
  const known = unknownIn(before, change.fileBefore(key)).map(subjectOf);
  // What the table had is reported as dropped.
  const wasThere = ({ table, name }: UnknownColumn): boolean => {
    const old = databaseOf(before);
    return old.catalog.find(tableRef(table.name), table.repo).some((it) => mayHave(old, it, name));
  };
  return unknown.filter((it) => !known.includes(subjectOf(it)) && !wasThere(it));
}

function subjectOf({ table, name }: UnknownColumn): string {
  return `${table.name}.${name}`;
}

function unknownIn(state: Inspector, key: FileKey): UnknownColumn[] {
  return [...inQueries(state, key), ...inListedFields(state, key)];
}

function inQueries(state: Inspector, key: FileKey): UnknownColumn[] {
  const all = state.findingsIn<UseFinding>(key, 'table-use');
  const uses = all.filter(({ fields, via, certainty }) => fields?.length && !via?.length && certainty === undefined);
  return uses.flatMap((use) => {
    const [table, ...others] = databaseOf(state).catalog.find(use.ref, use.repo, use.path);
    if (!table || others.length > 0 || table.columns.length === 0 || isMadeAtRunTime(table)) return [];
    const names = use.qualified
      ? use.qualified.filter((name) => lacksInSql(table, name))
      : fieldsLacking(state, use, table);
    return names.map((name) => ({ table, name, at: use }));
  });
}

function lacksInSql({ name: table, columns }: Table, name: string): boolean {
  // SQLite's text search takes its commands in a column that is named for the table.
  const isSpecial = name.includes(UNKNOWN_NAME) || SYSTEM_COLUMN.test(name) || name === table;
  return !isSpecial && !columns.some((it) => it.name.toLowerCase() === name.toLowerCase());
}

/** Any word of a built query counts among its `fields`, so only those in a field's place are taken. */
function fieldsLacking(state: Inspector, use: UseFinding, table: Table): string[] {
  const lacking = (use.fields ?? []).filter((name) => !mayHave(databaseOf(state), table, name));
  const named = lacking.length > 0 && !isMigration(use.path) ? state.callsAt(use).flatMap(fieldsNamedBy) : [];
  return lacking.filter((name) => named.includes(name) && !isDeclaredElsewhere(state, table, name));
}

/** The `Meta.fields` of a form or a serializer, which may also name its own members and the model's. */
function inListedFields(state: Inspector, key: FileKey): UnknownColumn[] {
  const lists = state.index.symbolsIn(key).filter(({ qualifiedName }) => qualifiedName.endsWith('.Meta.fields'));
  return lists.flatMap((list) => {
    const { evaluator, value: holder } = state.classOf(list.id.replace(/\.Meta\.fields$/, '')) ?? {};
    const meta = holder && evaluator?.ownMember(holder, 'Meta');
    const model = evaluator && option(evaluator, meta, 'model');
    if (!evaluator || !holder || !is(model, 'class')) return [];
    const isPlain = externalBases(evaluator, model).every(({ parent }) => parent?.name === 'Model');
    const database = databaseOf(state);
    const [table] = isPlain ? database.catalog.find(symbolOf(model) ?? '', list.repo) : [];
    const isMember = (name: string): boolean => [holder, model].some((it) => declaredMember(evaluator, it, name));
    const names = plainTextsIn(option(evaluator, meta, 'fields')).filter(
      (it) => /^(?!url$)[a-z]\w*$/.test(it) && !it.includes('__'),
    );
    if (!table) return [];
    return names
      .filter((name) => !isMember(name) && !mayHave(database, table, name) && !isDeclaredElsewhere(state, table, name))
      .map((name) => ({
        table,
        name,
        at: state.linesMatching(key, wholeWord(name)).find(({ line }) => line >= list.line) ?? list,
      }));
  });
}

function mayHave({ catalog, relations }: Database, table: Table, name: string): boolean {
  const isRelation = relations.some((it) => it.name === name || it.lookupName === name);
  const isNested = table.columns.some((it) => it.name.startsWith(`${name}.`));
  return NO_FIELD.test(name) || isRelation || isNested || catalog.columnsNamed(table, [name]).length > 0;
}

/** As a property of the model, a compound key, or an annotation anywhere. */
function isDeclaredElsewhere(state: Inspector, { sources }: Table, name: string): boolean {
  const isInModel = sources.some((it) => wholeWord(name).test(state.read(keyOf(it)) ?? ''));
  const mayBeCompound = name.includes('_') && sources.some(({ framework }) => framework === 'prisma');
  const annotation = new RegExp(String.raw`\b${escapePattern(name)}=(\w+\.)?[A-Z]\w*\(`);
  return isInModel || mayBeCompound || state.sourceLinesWith(name, annotation).length > 0;
}

function fieldsNamedBy(call: Call): string[] {
  const propertiesOf = (expr: Expr | undefined): Property[] =>
    typeof expr === 'object' && expr?.kind === 'object' ? expr.properties : [];
  return chainAround(call).flatMap(({ name = '', facts: { args, keywords = [] } }) => {
    const options = propertiesOf(args[0]);
    const clauses = options.filter(([key]) => CLAUSE.test(String(key))).flatMap(([, value]) => propertiesOf(value));
    const own = clauses.length > 0 ? clauses : TAKES_FIELDS.test(name) ? [...keywords, ...options] : [];
    return own.flatMap(([key]) => (typeof key === 'string' ? key.replace(/(?<=\w)__.*/, '') : []));
  });
}
