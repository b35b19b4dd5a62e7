import { isMigration } from '../../frameworks/shared/tables/migrations/paths';
import { declaredMember, instanceOf } from '../../graph/evaluator/classes';
import { keyOf, type Location } from '../../model/ids';
import type { Table } from '../../model/surface';
import { wholeWord } from '../../text/patterns';
import { annotationOf, databaseOf } from '../database';
import type { Inspector } from '../inspector';

export interface UnknownColumn {
  table: Table;
  name: string;
  at: Location;
}

const NO_FIELD = /^(pk|id|(create_)?defaults|synchronize_session|\$.*|AND|OR|NOT)$/;

/** Whether a name is nothing that a table's model offers: no column, relation, member or annotation. */
export function lacksField(state: Inspector, table: Table, name: string): boolean {
  const { catalog, relations } = databaseOf(state);
  const isRelation = relations.some((it) => it.name === name || it.lookupName === name);
  const isNested = table.columns.some((it) => it.name.startsWith(`${name}.`));
  const isKnown = NO_FIELD.test(name) || isRelation || isNested || catalog.columnsNamed(table, [name]).length > 0;
  return !isKnown && !table.sources.some((source) => mayDeclare(state, source, name)) && !isAnnotated(state, name);
}

function mayDeclare(state: Inspector, source: Table['sources'][number], name: string): boolean {
  // Prisma names a compound key by its parts.
  if (source.framework === 'prisma' && name.includes('_')) return true;
  const model = state.classOf(source.symbol ?? '');
  if (!model) return !isMigration(source.path) && wholeWord(name).test(state.read(keyOf(source)) ?? '');
  return declaredMember(model.evaluator, instanceOf(model.value), name) !== undefined;
}

export function isAnnotated(state: Inspector, name: string): boolean {
  return state.sourceLinesWith(name, annotationOf(name)).length > 0;
}
