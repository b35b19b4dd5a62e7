import { findingsOf } from '../../frameworks/shared/assembly-input';
import type { Database } from '../../frameworks/shared/tables/assemble';
import { tableRef, type UseFinding } from '../../frameworks/shared/tables/findings';
import { type FileKey, type Location, placeOnly } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import { type Change, placesOf, type Rule, verdict } from '../change';
import { databaseOf, hasColumn } from '../database';
import type { Inspector } from '../inspector';
import type { Naming } from './row-readers';

const DROPS_ROUTINE = /\b(drop|alter)\s+(materialized\s+)?(view|function|procedure)\b/i;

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

/** Calls that name the arguments of a database's function, which a migration has made again with others. */
export const misfitRoutineCalls: Rule = ({ before, after, written }) => {
  if (!written.some((key) => DROPS_ROUTINE.test(after.read(key) ?? ''))) return [];
  const [old, now] = [databaseOf(before), databaseOf(after)];
  const misfitsOf = ({ routines }: Database, { ref, placed: given = [] }: UseFinding): string[] => {
    const { parameters } = routines.named(ref) ?? {};
    if (!parameters || !ref.startsWith('routine:') || given.length === 0) return [];
    const missing = parameters.filter(({ name, isRequired }) => isRequired && !given.includes(name));
    return [...given.filter((it) => !parameters.some(({ name }) => name === it)), ...missing.map(({ name }) => name)];
  };
  const byMessage = new Map<string, (Location & { subject: string })[]>();
  for (const use of findingsOf<UseFinding>(now.input, 'table-use')) {
    const [subject] = misfitsOf(now, use).filter((it) => !misfitsOf(old, use).includes(it));
    if (subject === undefined) continue;
    const problem = use.placed?.includes(subject)
      ? `no longer takes ${subject}, which is still given`
      : `now requires ${subject}, which is not given`;
    addToList(byMessage, `The database's ${now.routines.named(use.ref)?.name} ${problem}.`, {
      ...placeOnly(use),
      subject,
    });
  }
  return Array.from(byMessage, ([message, calls]): ReviewFinding => {
    const remedy = 'Change the calls, or keep the old parameters.';
    return {
      rule: 'missing-input',
      ...(calls[0] as (typeof calls)[number]),
      severity: 'warning',
      message,
      remedy,
      affected: placesOf(calls),
    };
  });
};

/** Tables and functions that new code names, and that are spelled nowhere else in the project. */
export const unknownSqlNames: Rule = (change) => {
  const { before, after } = change;
  const isSure = ({ ref, certainty, isOptional }: UseFinding): boolean =>
    /^(table|routine):\w+$/.test(ref) && !certainty && !isOptional;
  const usesIn = (state: Inspector, key: FileKey): UseFinding[] =>
    state.findingsIn<UseFinding>(key, 'table-use').filter(isSure);
  return change.written.flatMap((key) => {
    const earlier = usesIn(before, change.fileBefore(key));
    const added = usesIn(after, key).filter((use) => !after.isTest(use) && !earlier.some(({ ref }) => ref === use.ref));
    if (added.length === 0) return [];
    const { catalog, routines } = databaseOf(after);
    const isKnown = ({ ref, repo }: UseFinding): boolean => catalog.find(ref, repo).length > 0 || !!routines.named(ref);
    // Otherwise the file may be talking to a database that the project does not describe.
    if (earlier.length === 0 || !earlier.every(isKnown)) return [];
    return added
      .filter((use) => !isKnown(use))
      .flatMap((use): ReviewFinding[] => {
        const subject = use.ref.replace(/^\w+:/, '');
        const spelling = new RegExp(String.raw`\b${subject}\b`, 'i');
        const isSpelledElsewhere = after
          .filesWith(subject)
          .some((it) => it.key !== key && spelling.test(after.read(it.key) ?? ''));
        if (isSpelledElsewhere || /\b(create|with)\s/i.test(after.linesMatching(key, spelling)[0]?.text ?? ''))
          return [];
        const finding = verdict(
          `${subject} is queried, but no model or migration has it.`,
          'it may be made in a way that is not read',
        );
        return [
          {
            rule: 'broken-reference',
            subject,
            ...placeOnly(use),
            ...finding,
            remedy: 'Correct the name, or add a migration.',
            affected: [placeOnly(use)],
          },
        ];
      });
  });
};
