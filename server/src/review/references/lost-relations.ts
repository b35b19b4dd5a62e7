import { findingsOf } from '../../frameworks/shared/assembly-input';
import type { Database } from '../../frameworks/shared/tables/assemble';
import type { RelationFinding, UseFinding } from '../../frameworks/shared/tables/findings';
import type { FileKey } from '../../model/ids';
import type { Change } from '../change';
import { databaseOf } from '../database';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

/** Queries that still go along a relation which its model no longer has under that name. */
export function lostRelations(change: Change): LostUse[] {
  const { before, after, written } = change;
  const namesIn = (state: Inspector, key: FileKey): string[] =>
    state.findingsIn<RelationFinding>(key, 'model-relation').map(({ name }) => name);
  const losesAny = (key: FileKey): boolean => {
    const kept = new Set(namesIn(after, key));
    return key.endsWith('.prisma') || namesIn(before, change.fileBefore(key)).some((it) => !kept.has(it));
  };
  if (!written.some(losesAny)) return [];
  const [old, now] = [databaseOf(before), databaseOf(after)];
  return findingsOf<UseFinding>(now.input, 'table-use').flatMap((use): LostUse[] => {
    const [name] = use.via ?? [];
    const [table] = name === undefined ? [] : now.catalog.find(use.ref, use.repo, use.path);
    if (name === undefined || !table || !hasRelation(old, use, name) || hasRelation(now, use, name)) return [];
    const isMemberNow = table.sources.some(({ symbol }) => symbol && after.index.symbol(`${symbol}.${name}`));
    if (isMemberNow || now.catalog.columnsNamed(table, [name]).some((it) => !/_?id$/i.test(it))) return [];
    return [
      {
        subject: `${table.name}.${name}`,
        problem: `${table.name} no longer has the relation ${name}, which a query still names.`,
        remedy: 'Change the query, or keep the old name.',
        at: use,
        doubt: use.certainty === 'inferred' ? 'the query was only inferred to use that table' : undefined,
      },
    ];
  });
}

function hasRelation({ catalog, relations }: Database, { ref, repo, path }: UseFinding, name: string): boolean {
  const tables = catalog.find(ref, repo, path);
  return relations.some(
    (it) => it.name === name && catalog.find(it.from, it.repo).some((table) => tables.includes(table)),
  );
}
