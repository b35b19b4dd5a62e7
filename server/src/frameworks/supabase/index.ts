import { type Call, is, plainText } from '../api';
import type { Framework } from '../framework';
import { tableRef, type Use } from '../shared/tables/findings';
import { chainAround, lastNameOf, objectOf } from '../shared/tables/reading/chains';
import { queryObserver } from '../shared/tables/reading/uses';

const NAMES_TABLE = /^(from_?|table)$/;
const OPERATION = /^(select|insert|upsert|update|delete)$/;

/** The client mostly comes out of a project's own factory, so the shape of the chain tells: `from('users').select()`. */
function usesOf(call: Call): Use[] {
  const table = NAMES_TABLE.test(call.name ?? '') && !is(call.callee, 'function') ? plainText(call.at(0)) : undefined;
  if (table === undefined || lastNameOf(call, objectOf(call.facts.callee)) === 'storage') return [];
  const chain = chainAround(call);
  const operation = chain[chain.indexOf(call) + 1];
  if (!OPERATION.test(operation?.name ?? '')) return [];
  const selection = plainText(chain.find(({ name }) => name === 'select')?.at(0)) ?? '';
  const embedded = Array.from(selection.matchAll(/(\w+)(?:!\w+)*\s*\(/g), ([, name = '']) => name);
  return [
    { ref: tableRef(table), access: operation?.name === 'select' ? 'reads' : 'writes' },
    ...embedded.map((name): Use => ({ ref: tableRef(name), access: 'reads' })),
  ];
}

export const supabase: Framework = {
  name: 'supabase',
  language: 'any',
  packages: [/supabase/],
  ...queryObserver({
    usesOf,
    picksColumns: (chain) => !chain.some(({ name, count }) => name === 'delete' || (name === 'select' && count === 0)),
  }),
};
