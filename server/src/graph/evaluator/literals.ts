import type { Expr, Property } from '../../model/code-facts';
import type { Evaluator } from './evaluator';
import type { Frame } from './frame';
import { itemOf, keysOf, ownMember } from './members';
import { joinTexts } from './text';
import { arrayOf, choice, is, isProbe, itemsOf, type ObjectValue, optionsOf, UNKNOWN, type Value } from './values';

const MAX_ITEMS = 2000;

/** An object whose members are evaluated one by one, when asked for. */
export function objectValue(evaluator: Evaluator, properties: readonly Property[], frame: Frame): ObjectValue {
  const members = new Map<string, Value | undefined>();
  const find = (name: string): Value | undefined => {
    let mayBeHidden = false;
    // A probe has every member, and must not hide those that are written: `{ orders: data, ...rest }`.
    let ofProbe: Value | undefined;
    for (let at = properties.length - 1; at >= 0; at--) {
      const [key, value] = properties[at] as Property;
      if (key === null) {
        const found = evaluator.budget.spread(
          properties,
          () => ownMember(evaluator, evaluator.evaluate(value, frame), name),
          UNKNOWN,
        );
        if (isProbe(found) && found.name === name) ofProbe ??= found;
        else if (found !== undefined && found !== UNKNOWN) return found;
        mayBeHidden ||= found !== undefined;
        continue;
      }
      const written = typeof key === 'string' ? key : keyText(evaluator.evaluate(key, frame));
      if (written === name) return evaluator.evaluate(value, frame);
      mayBeHidden ||= written === undefined;
    }
    if (mayBeHidden) return ofProbe ?? UNKNOWN;
    return frame.scope === 0 ? evaluator.libraries.absentMember({ evaluator, file: frame.file }, name) : undefined;
  };
  let isListing = false;
  return {
    kind: 'object',
    file: frame.file,
    get(name) {
      if (!members.has(name)) members.set(name, UNKNOWN).set(name, find(name));
      return members.get(name);
    },
    keys() {
      if (isListing) return [];
      isListing = true;
      const keys = properties.flatMap(([key, value]) =>
        key === null
          ? evaluator.budget.spread(properties, () => keysOf(evaluator, evaluator.evaluate(value, frame)), [])
          : (keyText(evaluator.evaluate(key, frame)) ?? []),
      );
      isListing = false;
      return [...new Set(keys)];
    },
  };
}

function keyText(key: Value): string | undefined {
  return typeof key === 'string' || typeof key === 'number' ? String(key) : undefined;
}

export function arrayValue(evaluator: Evaluator, exprs: readonly Expr[], frame: Frame): Value {
  const items: Value[] = [];
  const rest: Value[] = [];
  for (const expr of exprs) {
    if (typeof expr !== 'object' || expr?.kind !== 'spread') {
      items.push(evaluator.evaluate(expr, frame));
      continue;
    }
    const spread = evaluator.evaluate(expr.value, frame);
    // `...(dev ? [a] : [])`: whatever may be in the list is listed.
    const lists = optionsOf(spread).filter((option) => is(option, 'array'));
    if (lists.length === 0 || items.length > MAX_ITEMS) rest.push(itemOf(spread));
    else items.push(...(lists.length === 1 ? (lists[0]?.items ?? []) : new Set(lists.flatMap((list) => list.items))));
    if (lists.length > 0) rest.push(...optionsOf(spread).filter(isProbe).map(itemOf));
    for (const list of lists) if (list.rest !== undefined) rest.push(list.rest);
  }
  return arrayOf(items, rest.length ? choice(rest) : undefined);
}

/** A template or a `+`. */
export function joinedValue(parts: readonly Value[]): Value {
  const options = parts.flatMap(optionsOf);
  if (options.some((part) => is(part, 'array')) && !options.some((part) => typeof part === 'string')) {
    const others = options.filter((part) => !is(part, 'array'));
    return arrayOf(
      [...new Set(parts.flatMap(itemsOf))].slice(0, MAX_ITEMS),
      others.length ? choice(others.map(itemOf)) : undefined,
    );
  }
  return options.some((part) => typeof part === 'string') ? choice(joinTexts(parts)) : UNKNOWN;
}
