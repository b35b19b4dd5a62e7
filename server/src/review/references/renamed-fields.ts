import { is } from '../../frameworks/api';
import { findingsOf } from '../../frameworks/shared/assembly-input';
import type { ModelFinding, UseFinding } from '../../frameworks/shared/tables/findings';
import { chainAround } from '../../frameworks/shared/tables/reading/chains';
import { flattened } from '../../frameworks/shared/values';
import { type FileKey, type Location } from '../../model/ids';
import type { Table } from '../../model/surface';
import type { Change } from '../change';
import { databaseOf } from '../database';
import type { Inspector } from '../inspector';
import { namedOnTable } from '../table-members';
import type { LostUse } from './lost-imports';
import type { LostMember } from './lost-members';

interface Renaming {
  table: Table;
  old: string;
  now: string;
}

/** Code that still names a model's property which was renamed while its column stayed. */
export function renamedFields(change: Change, members: readonly LostMember[]): LostUse[] {
  return renamingsOf(change).flatMap((renaming) => {
    const { table, old, now } = renaming;
    const lost = {
      subject: old,
      problem: `The property ${old} of ${table.name} is now ${now}, but the old name is still used.`,
      remedy: `Use ${now}.`,
    };
    const onRows = members.filter((it) => it.name === old && table.sources.some(({ symbol }) => symbol === it.ofModel));
    return [...onRows.map(({ at }) => ({ at })), ...inQueries(change.after, renaming)].map((it) => ({
      ...lost,
      ...it,
    }));
  });
}

function renamingsOf(change: Change): Renaming[] {
  const { before, after, written } = change;
  const fieldsIn = (state: Inspector, key: FileKey): string[] =>
    state
      .findingsIn<ModelFinding>(key, 'model')
      .flatMap(({ table, columns }) => columns.map(({ field }) => `${table} ${field}`));
  const losesAny = (key: FileKey): boolean => {
    const kept = new Set(fieldsIn(after, key));
    return key.endsWith('.prisma') || fieldsIn(before, change.fileBefore(key)).some((it) => !kept.has(it));
  };
  if (!written.some(losesAny)) return [];
  const [was, is] = [databaseOf(before).catalog, databaseOf(after).catalog];
  return is.tables.flatMap((table) => {
    const fields = new Map(table.columns.map((it) => [it.name, is.fields.get(it) ?? it.name]));
    const isMember = (name: string): boolean =>
      [...fields.values()].includes(name) ||
      table.sources.some(({ symbol }) => symbol && after.index.symbol(`${symbol}.${name}`));
    const earlier = was.tables.find(({ id }) => id === table.id)?.columns ?? [];
    return earlier.flatMap((column) => {
      const [old, now] = [was.fields.get(column) ?? column.name, fields.get(column.name)];
      return now === undefined || isMember(old) ? [] : { table, old, now };
    });
  });
}

function inQueries(after: Inspector, { table, old }: Renaming): { at: Location; doubt?: string }[] {
  const { input, catalog } = databaseOf(after);
  const uses = findingsOf<UseFinding>(input, 'table-use').filter(
    ({ via, qualified, ref, repo, path }) =>
      !via?.length && !qualified && catalog.find(ref, repo, path).includes(table),
  );
  // A key of a selection may be any alias, so only the table's own member tells.
  const members = namedOnTable(after, table, old);
  if (members) {
    const writes = uses.filter(({ access, fields }) => access === 'writes' && fields?.includes(old));
    return [
      ...members.map((at) => ({ at })),
      ...writes.map((at) => ({
        at,
        doubt: setsKey(after, at, old) ? undefined : 'the key may be meant for something else',
      })),
    ];
  }
  const isPrisma = table.sources.some(({ framework }) => framework === 'prisma');
  const doubtOf = ({ certainty }: UseFinding): string | undefined =>
    isPrisma && certainty !== 'inferred' ? undefined : "the query may mean the column's own name";
  return uses
    .filter(({ ref, fields }) => !ref.startsWith('table:') && fields?.includes(old))
    .map((use) => ({ at: use, doubt: doubtOf(use) }));
}

/** Whether the query of Drizzle on that line gives the key to its `set` or its `values`. */
function setsKey(after: Inspector, query: Location, key: string): boolean {
  const calls = after.callsAt(query).flatMap(chainAround);
  const rows = calls.flatMap((call) => (call.name === 'set' || call.name === 'values' ? flattened(call.at(0)) : []));
  return rows.some((row) => is(row, 'object') && row.keys().includes(key));
}
