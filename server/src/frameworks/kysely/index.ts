import type { Call } from '../api';
import type { Framework } from '../framework';
import type { Use } from '../shared/tables/findings';
import { words } from '../shared/tables/naming';
import { JOIN, tablesIn } from '../shared/tables/reading/query-builders';
import { queryObserver } from '../shared/tables/reading/uses';

const KYSELY_WRITES = words('insertInto replaceInto updateTable deleteFrom mergeInto');

function kyselyUses(call: Call): Use[] {
  const name = call.name ?? '';
  if (KYSELY_WRITES.has(name)) return tablesIn(call.at(0), 'writes');
  return name === 'selectFrom' || (name !== 'join' && JOIN.test(name)) ? tablesIn(call.at(0), 'reads') : [];
}

export const kysely: Framework = {
  name: 'kysely',
  language: 'javascript',
  packages: [/kysely/],
  ...queryObserver({ usesOf: kyselyUses }),
};
