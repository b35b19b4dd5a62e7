import { type Call, is, plainText } from '../api';
import type { Framework } from '../framework';
import { addGap } from '../shared/gaps';
import { routineRef, tableRef, type Use } from '../shared/tables/findings';
import { chainAround } from '../shared/tables/reading/chains';
import { computedNameOf, handedNames } from '../shared/tables/reading/handed';
import { queryObserver } from '../shared/tables/reading/uses';
import { entriesOf } from '../shared/tables/reading/values';

const NAMES_TABLE = /^(from_?|table)$/;
/** `crops!inner(id, name)`, with what it lists up to any table inside it. */
const EMBEDDED = /(\w+)(?:!\w+)*\s*\((?=([^()]*)\)|)/g;
/** These write the platform's own `auth.users`, on which a trigger mostly fills a table of the project's. */
const CHANGES_USER = /^(sign_?up|(create|delete)_?user|invite_?user_?by_?email|update_?user(_?by_?id)?)$/i;
const OPERATION = /^(select|insert|upsert|update|delete)$/;

/** The client mostly comes out of a project's own factory, so the shape of the chain tells: `from('users').select()`. */
function operationAfter(call: Call): string | undefined {
  if (!NAMES_TABLE.test(call.name ?? '') || is(call.callee, 'function')) return undefined;
  if (call.receiverName === 'storage') return undefined;
  const chain = chainAround(call);
  return OPERATION.exec(chain[chain.indexOf(call) + 1]?.name ?? '')?.[0];
}

function usesOf(call: Call): Use[] {
  const routine = call.name === 'rpc' && !is(call.callee, 'function') ? plainText(call.at(0)) : undefined;
  if (routine)
    return [
      { ref: routineRef(routine), access: 'reads', placed: entriesOf(call.at(1)).map(([name]) => name), fields: [] },
    ];
  const operation = operationAfter(call);
  const table = operation && plainText(call.at(0));
  if (!table) return [];
  const selection =
    plainText(
      chainAround(call)
        .find(({ name }) => name === 'select')
        ?.at(0),
    ) ?? '';
  const embedded = Array.from(selection.matchAll(EMBEDDED), ([, name = '', listed = '']): Use => {
    const fields = listed.split(',').flatMap((it) => /(\w+)\s*$/.exec(it)?.[1] ?? []);
    return { ref: tableRef(name), access: 'reads', isOptional: true, fields, placed: fields };
  });
  return [{ ref: tableRef(table), access: operation === 'select' ? 'reads' : 'writes' }, ...embedded];
}

const takesName = computedNameOf(NAMES_TABLE);

const queries = queryObserver({
  usesOf,
  isQuery: (call) => operationAfter(call) !== undefined,
  handed: (call) => handedNames(call, takesName).map(tableRef),
  picksColumns: (chain) => !chain.some(({ name, count }) => name === 'delete' || (name === 'select' && count === 0)),
});

export const supabase: Framework = {
  name: 'supabase',
  language: 'any',
  packages: [/supabase/],
  ...queries,
  onCall(call, tracer) {
    queries.onCall(call, tracer);
    const changesUser = CHANGES_USER.test(call.name ?? '') && /^(auth|admin)$/.test(call.receiverName ?? '');
    if (changesUser && call.depth === 0) addGap(tracer, call, { kind: 'write' });
  },
};
