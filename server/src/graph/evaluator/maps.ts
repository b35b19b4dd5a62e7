import { isDeepStrictEqual } from 'node:util';
import type { Call } from './call';
import type { Evaluator } from './evaluator';
import { isMap, MAX_ENUMERATED } from './members';
import { plainText } from './text';
import { arrayOf, choice, type ExternalValue, is, UNKNOWN, type Value } from './values';

/** What `map.get(key)` gives, where the code shows what was put there. */
export function storedIn(map: ExternalValue, get: Call): Value | undefined {
  return rememberedBy(get) ?? listedIn(map, get.at(0));
}

/** A function that fills a cache and reads from it gives what it would put there. */
function rememberedBy({ evaluator, facts, file, frame }: Call): Value | undefined {
  const [key] = facts.args;
  const isSetOfKey = (index: number): boolean => {
    const { callee, args = [] } = file.code.calls[index] ?? {};
    const isSet = typeof callee === 'object' && callee?.kind === 'member' && callee.name === 'set';
    return isSet && args[0] === key && isDeepStrictEqual({ ...callee, name: 'get' }, facts.callee);
  };
  const set = typeof key === 'number' ? file.scope(facts.scope).calls.find(isSetOfKey) : undefined;
  return set === undefined ? undefined : evaluator.callAt(frame, set).at(1);
}

/** `new Map([['a', first], ['b', second]])`. */
function listedIn({ call }: ExternalValue, key: Value | undefined): Value | undefined {
  const list = call?.at(0);
  const entries = is(list, 'array') ? list.items.filter((it) => is(it, 'array')) : [];
  const wanted = plainText(key);
  // `new Map(rows.map((row) => [row.id, row]))`
  if (is(list, 'array') && entries.length === 0 && is(list.rest, 'array')) return list.rest.items[1];
  if (wanted !== undefined) return entries.find(({ items }) => items[0] === wanted)?.items[1];
  if (entries.length === 0 || entries.length > MAX_ENUMERATED) return undefined;
  // With the unknown among them, nobody takes one of these for certain.
  return choice([...entries.map(({ items }) => items[1] ?? null), UNKNOWN]);
}

/** What a loop goes through: the list that a map was made from, the members of an enum, or the collection itself. */
export function asListed(evaluator: Evaluator, collection: Value): Value {
  if (is(collection, 'class')) {
    const members = collection.facts.members.filter(({ kind, value }) => kind === 'field' && typeof value === 'string');
    return arrayOf(members.map(({ name }) => evaluator.member(collection, name)));
  }
  const list = is(collection, 'external') && isMap(collection) ? collection.call?.at(0) : undefined;
  return is(list, 'array') && list.items.length > 0 ? list : collection;
}
