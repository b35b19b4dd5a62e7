import { type Call, plainText } from '../api';
import type { Framework } from '../framework';
import { tableRef, type Use } from '../shared/tables/findings';
import { snakeCase, words } from '../shared/tables/naming';
import { JOIN, tablesIn } from '../shared/tables/reading/query-builders';
import { queryObserver } from '../shared/tables/reading/uses';

const KYSELY_WRITES = words('insertInto replaceInto updateTable deleteFrom mergeInto');

function kyselyUses(call: Call): Use[] {
  const name = call.name ?? '';
  if (KYSELY_WRITES.has(name)) return tablesIn(call.at(0), 'writes');
  return name === 'selectFrom' || (name !== 'join' && JOIN.test(name)) ? tablesIn(call.at(0), 'reads') : [];
}

/** With `CamelCasePlugin`, the code says `userProfiles` for `user_profiles`. A name that no table has is dropped. */
function inEitherCasing(use: Use, call: Call): Use[] {
  const [written = ''] = plainText(call.at(0))?.split(/\s/) ?? [];
  return /[a-z][A-Z]/.test(written) ? [use, { ...use, ref: tableRef(snakeCase(written)) }] : [use];
}

function picksColumns(chain: Call[]): boolean {
  const names = chain.map(({ name = '' }) => name);
  return (
    names.some((it) => /^(select|set|values)$/.test(it)) && !names.some((it) => it.endsWith('All') || it === '$if')
  );
}

export const kysely: Framework = {
  name: 'kysely',
  language: 'javascript',
  packages: [/kysely/],
  ...queryObserver({ usesOf: (call) => kyselyUses(call).flatMap((use) => inEitherCasing(use, call)), picksColumns }),
};
