import type { UseFinding } from '../../frameworks/shared/tables/findings';
import { isMigration } from '../../frameworks/shared/tables/migrations/paths';
import { chainAround } from '../../frameworks/shared/tables/reading/chains';
import { UNKNOWN_NAME } from '../../frameworks/sql/texts';
import type { Call } from '../../graph/evaluator/call';
import type { Expr, Property } from '../../model/code-facts';
import type { FileKey } from '../../model/ids';
import type { Table } from '../../model/surface';
import { databaseOf, hasColumn, isMadeAtRunTime } from '../database';
import type { Inspector } from '../inspector';
import { lacksField, type UnknownColumn } from './lacks';

/** The methods whose keywords, or whose first object's keys, are the fields of one model. */
const TAKES_FIELDS =
  /^(a?(filter|exclude|get|create|update|get_or_create|update_or_create)|filter_by|find|findOne\w*|(count|delete|update)(Documents|One|Many)|exists)$/;
const TAKES_NAMES = /^(order_by|values|values_list|only|defer)$/;
/** Every table has them, and no schema lists them. */
const SYSTEM_COLUMN = /^(rowid|oid|ctid|xmin|xmax|tableoid|rank)$/i;

export function inQueries(state: Inspector, key: FileKey): UnknownColumn[] {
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

function lacksInSql(table: Table, name: string): boolean {
  // SQLite's text search takes its commands in a column that is named for the table.
  const isSpecial = name.includes(UNKNOWN_NAME) || SYSTEM_COLUMN.test(name) || name === table.name;
  return !isSpecial && !hasColumn(table, name);
}

/** Any word of a built query counts among its `fields`, so only those in a field's place are taken. */
function fieldsLacking(state: Inspector, use: UseFinding, table: Table): string[] {
  const others = (use.fields ?? []).filter((name) => !table.columns.some((it) => it.name === name));
  const named = others.length > 0 && !isMigration(use.path) ? state.callsAt(use).flatMap(fieldsNamedBy) : [];
  return others.filter((name) => named.includes(name) && lacksField(state, table, name));
}

function fieldsNamedBy(call: Call): string[] {
  const propertiesOf = (expr: Expr | undefined): Property[] =>
    typeof expr === 'object' && expr?.kind === 'object' ? expr.properties : [];
  return chainAround(call).flatMap(({ name = '', facts: { args, keywords = [] } }) => {
    const options = propertiesOf(args[0]);
    const clauses = options
      .filter(([key]) => key === 'where' || key === 'data')
      .flatMap(([, value]) => propertiesOf(value));
    const own = clauses.length > 0 ? clauses : TAKES_FIELDS.test(name) ? [...keywords, ...options] : [];
    const written = [...own.map(([key]) => key), ...(TAKES_NAMES.test(name) ? args : [])];
    return written.flatMap((it) => (typeof it === 'string' ? it.replace(/^-|(?<=\w)__.*/g, '') : []));
  });
}
