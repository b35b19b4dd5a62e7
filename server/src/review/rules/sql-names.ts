import { findingsOf } from '../../frameworks/shared/assembly-input';
import { tableRef, type UseFinding } from '../../frameworks/shared/tables/findings';
import { placeOnly } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import { type Change, placesOf, type Rule, verdict } from '../change';
import { databaseOf, hasColumn } from '../database';
import type { Naming } from './row-readers';

const DROPS_ROUTINE = /\bdrop\s+(materialized\s+)?(view|function|procedure)\b/i;

/** What the database's own functions, views and triggers still name of a table that has changed. */
export function inRoutines({ before, after }: Change): Naming[] {
  const [old, now] = [databaseOf(before), databaseOf(after)];
  return now.routines.all.flatMap((at) => {
    const tables = at.uses.flatMap((use) => now.catalog.find(tableRef(use.table), at.repo));
    return at.uses.flatMap(({ table: name, names }): Naming[] => {
      const [[table], [kept]] = [old.catalog.find(tableRef(name), at.repo), now.catalog.find(tableRef(name), at.repo)];
      const doubt = `it is named in the database's own ${at.name}, which may have been replaced or dropped with it`;
      if (!table || !kept) return table ? [{ table, at, doubt }] : [];
      const gone = names.filter((it) => !tables.some((other) => hasColumn(other, it)));
      return table.columns.filter((it) => gone.includes(it.name)).map((column) => ({ table, column, at, doubt }));
    });
  });
}

/** Queries of a view, and calls of a database's function, that a migration has dropped. */
export const droppedRoutine: Rule = ({ before, after, written }) => {
  if (!written.some((key) => DROPS_ROUTINE.test(after.read(key) ?? ''))) return [];
  const [old, now] = [databaseOf(before), databaseOf(after)];
  const users = new Map<string, UseFinding[]>();
  for (const use of findingsOf<UseFinding>(now.input, 'table-use')) {
    const isThere = now.routines.named(use.ref) ?? now.catalog.find(use.ref, use.repo)[0];
    const gone = isThere ? undefined : old.routines.named(use.ref);
    if (gone) addToList(users, gone.name, use);
  }
  return Array.from(users, ([subject, uses]): ReviewFinding => {
    const affected = placesOf(uses);
    const isMadeAgain = new RegExp(String.raw`\bcreate\b.*\b${subject.replaceAll(/\W/g, '.')}\b`, 'i');
    const maker = written.find((key) => isMadeAgain.test(after.read(key) ?? ''));
    return {
      rule: 'broken-reference',
      subject,
      ...placeOnly(uses[0] as UseFinding),
      ...verdict(
        `The database no longer has ${subject}, which is still used.`,
        maker && 'a changed file also creates it',
      ),
      remedy: 'Change that code first, or keep it.',
      affected,
    };
  });
};
