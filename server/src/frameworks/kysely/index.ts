import { type Call, is, plainText } from '../api';
import type { Framework } from '../framework';
import { tableRef, type Use } from '../shared/tables/findings';
import { snakeCase, words } from '../shared/tables/naming';
import { JOIN, tablesIn } from '../shared/tables/reading/query-builders';
import { handedNames, isComputed, type TakesName } from '../shared/tables/reading/handed';
import { queryObserver } from '../shared/tables/reading/uses';

const KYSELY_WRITES = words('insertInto replaceInto updateTable deleteFrom mergeInto');

function kyselyUses(call: Call): Use[] {
  const name = call.name ?? '';
  if (KYSELY_WRITES.has(name)) return tablesIn(call, 'writes');
  return name === 'selectFrom' || (name !== 'join' && JOIN.test(name)) ? tablesIn(call, 'reads') : [];
}

/** With `CamelCasePlugin`, the code says `userProfiles` for `user_profiles`. A name that no table has is dropped. */
function inEitherCasing(use: Use, call: Call): Use[] {
  const [written = ''] = plainText(call.at(0))?.split(/\s/) ?? [];
  return /[a-z][A-Z]/.test(written) ? [use, { ...use, ref: tableRef(snakeCase(written)) }] : [use];
}

function startsQuery(name = ''): boolean {
  return KYSELY_WRITES.has(name) || name === 'selectFrom';
}

const takesName: TakesName = ({ callee, args }, file) => isComputed(args[0]) && startsQuery(file.lastNameOf(callee));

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
  ...queryObserver({
    usesOf: (call) => kyselyUses(call).flatMap((use) => inEitherCasing(use, call)),
    picksColumns,
    isQuery: (call) => startsQuery(call.name) && is(call.at(0), 'unknown'),
    handed: (call) =>
      handedNames(call, takesName)
        .flatMap((name) => [name, snakeCase(name)])
        .map(tableRef),
  }),
};
