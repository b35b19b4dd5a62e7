import { tableRef } from '../../frameworks/shared/tables/findings';
import type { FileKey, Location } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import { type Change, placesOf, type Rule, verdict } from '../change';
import { databaseOf } from '../database';
import type { Inspector } from '../inspector';
import { onModels } from '../unknown-columns/in-models';
import { inQueries } from '../unknown-columns/in-queries';
import { isAnnotated, type UnknownColumn } from '../unknown-columns/lacks';

/** Columns that the change names, and that their table never had. */
export const unknownColumns: Rule = (change) => {
  const sources = change.written.filter((key) => change.after.index.file(key)?.role !== 'test');
  const bySubject = new Map<string, UnknownColumn[]>();
  for (const column of sources.flatMap((key) => newlyNamedIn(change, key)))
    addToList(bySubject, subjectOf(column), column);
  return Array.from(bySubject, ([subject, all]): ReviewFinding => {
    const affected = placesOf(all.map(({ at }) => at));
    const message = `${subject} is named, but no model or migration has it.`;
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
  return unknown.filter((it) => !known.includes(subjectOf(it)) && !wasThere(before, it));
}

/** Other rules report what is lost. */
function wasThere(before: Inspector, { table, name }: UnknownColumn): boolean {
  const { catalog } = databaseOf(before);
  const isColumn = catalog
    .find(tableRef(table.name), table.repo)
    .some((it) => catalog.columnsNamed(it, [name]).length > 0);
  const isMember = table.sources.some(({ symbol }) => before.index.symbol(`${symbol}.${name}`));
  return isColumn || isMember || isAnnotated(before, name);
}

function subjectOf({ table, name }: UnknownColumn): string {
  return `${table.name}.${name}`;
}

function unknownIn(state: Inspector, key: FileKey): UnknownColumn[] {
  return [...inQueries(state, key), ...onModels(state, key)];
}
