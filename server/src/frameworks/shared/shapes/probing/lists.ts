import { arrayOf, type Call, callBack, is, itemOf, known, UNKNOWN, type Value } from '../../../api';
import { probeIn } from './probes';

export const KEEPS_ITEMS = /^(filter|slice|sort|toSorted|reverse|toReversed)$/;
export const PICKS_ITEM = /^(find|findLast|at|pop|shift)$/;
const RESHAPES = /^(map|flatMap|flat|concat|entries)$/;

/** What a list's method gives for a reply that is a list, or for a list of replies. */
export function listResult(call: Call): Value | undefined {
  const { name = '' } = call;
  if (!RESHAPES.test(name) && !KEEPS_ITEMS.test(name) && !PICKS_ITEM.test(name)) return undefined;
  const receiver = known(call.receiver ?? null);
  const list = probeIn(receiver);
  const item = probeIn(itemOf(list ?? receiver));
  if (name === 'concat') return list ?? call.args.map(probeIn).find(Boolean);
  if (item === undefined) return undefined;
  // The lists that the items are, or that they hold, read as one of them.
  if (name === 'flat') return item;
  if (name === 'flatMap') return probeIn(callBack(call, call.at(0), [item]));
  if (list === undefined) return undefined;
  if (name === 'map') return arrayOf([], callBack(call, call.at(0), [item, UNKNOWN]));
  if (name === 'entries') return arrayOf([], arrayOf([UNKNOWN, item]));
  // Beside a fallback such as `[]`, the evaluator would go on with that alone.
  if (!is(receiver, 'choice')) return undefined;
  return PICKS_ITEM.test(name) ? item : list;
}

/** The reply whose items a list holds, as `[...earlier, ...reply]` does. */
export function listIn(value: Value | undefined): Value | undefined {
  const item = is(value, 'array') ? probeIn(itemOf(value)) : undefined;
  return probeIn(value) ?? (is(item, 'external') && item.path.endsWith('[]') ? item.parent : undefined);
}
