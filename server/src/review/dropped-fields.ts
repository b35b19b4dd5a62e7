import type { Spelling } from '../changes/indexed-text';
import { semanticsOf } from '../languages/file-kinds';
import { keyOf, type NodeId } from '../model/ids';
import { remembered } from '../model/list-map';
import type { Column, Table } from '../model/surface';
import { escapePattern } from '../text/patterns';
import { wordsOf } from '../text/words';
import type { Change } from './change';
import { databaseOf, hasLeftModel } from './database';

/** A column that rows no longer have, under the name that code knew it by. */
export interface DroppedField {
  table: Table;
  column: Column;
  field: string;
  model?: NodeId;
}

/** A dozen checks ask for them. */
const fieldsByChange = new WeakMap<Change, DroppedField[]>();

export function isDropped({ after, comparison }: Change, table: Table, column: Column): boolean {
  const parts = comparison.nodes.find(({ before }) => before?.id === table.id)?.parts ?? [];
  const isRemoved = parts.some(({ change, name }) => change === 'removed' && name === column.name);
  return isRemoved || hasLeftModel(after, table, column);
}

/** Whether any table may have lost a column. It spares assembling the databases again. */
export function mayDropColumns({ before, after, comparison, written }: Change): boolean {
  const losesAny = comparison.nodes.some(
    ({ kind, change, parts }) =>
      kind === 'table' &&
      change !== 'added' &&
      (change !== 'changed' || parts.some((part) => part.change === 'removed')),
  );
  const leavesModel = (table: Table): boolean =>
    written.includes(keyOf(table)) && table.columns.some((it) => hasLeftModel(after, table, it));
  return losesAny || before.index.surface().nodes.table.some(leavesModel);
}

/** The tables that differ or whose model was edited, as they were and as they are. */
export function changedTables({ before, after, comparison, written }: Change): { table: Table; kept?: Table }[] {
  const { tables } = databaseOf(after).catalog;
  return databaseOf(before).catalog.tables.flatMap((table) => {
    const changed = comparison.nodes.find((it) => it.before?.id === table.id);
    if (!changed && !written.includes(keyOf(table))) return [];
    const keptId = changed ? changed.after?.id : table.id;
    return { table, kept: tables.find(({ id }) => id === keptId) };
  });
}

/** The columns that are gone from a table or its model, but for those in whose place the model has a property. */
export function droppedFields(change: Change): DroppedField[] {
  return remembered(fieldsByChange, change, findDroppedFields);
}

function findDroppedFields(change: Change): DroppedField[] {
  const { before, after } = change;
  const [old, now] = [databaseOf(before).catalog, databaseOf(after).catalog];
  return changedTables(change).flatMap(({ table, kept }) => {
    const model = table.sources.find(({ symbol }) => symbol)?.symbol;
    const isStillMember = ({ column, field }: DroppedField): boolean => {
      const isColumn = kept !== undefined && now.columnsNamed(kept, [field]).length > 0;
      const isProperty = model !== undefined && after.index.symbol(`${change.symbolNow(model)}.${field}`) !== undefined;
      return isProperty || (isColumn && !hasLeftModel(after, table, column));
    };
    return table.columns
      .filter((column) => isDropped(change, table, column))
      .map((column) => ({ table, column, field: old.fields.get(column) ?? column.name, model }))
      .filter((it) => !isStillMember(it));
  });
}

/** The lines of code that read a member of this name, where it is a telling one that no other table has. */
export function readsByName({ after }: Change, { table, field }: DroppedField): Spelling[] {
  const { catalog } = databaseOf(after);
  const isShared = catalog.tables.some((it) => it.id !== table.id && catalog.columnsNamed(it, [field]).length > 0);
  if (wordsOf(field).length < 2 || isShared) return [];
  const reads = after.sourceLinesWith(field, new RegExp(String.raw`[\w)\]]\??\.${escapePattern(field)}\b(?!\()`));
  return reads.filter(({ path }) => semanticsOf(path));
}
