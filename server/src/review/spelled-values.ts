import { type BlindSpot, blindSpot } from '../coverage/blind-spot';
import type { SymbolNode } from '../model/graph';
import { keyOf } from '../model/ids';
import { escapePattern } from '../text/patterns';
import type { Change } from './change';
import type { Inspector } from './inspector';

/** `NAME = 'value'`, in an enum or alone, also with the label that Django's choices have. */
const ASSIGNED_WORD = /^\s*(?:export )?(?:const )?(\w+)(?:: \w+)?\s*=\s*\(?['"]([a-z][\w:.-]{2,})['"]\s*(?:[,;]|$)/i;
/** Such as `'team:invite'` in a table of permissions. */
const QUOTED_KEY = /^\s*['"]([a-z]\w*[:.][\w:.-]+)['"]\s*:/;
/** A word that is spelled more often than this has other meanings too. */
const MAX_PLACES = 12;

/** Code that spells a constant's value instead of naming it is left behind when the value changes. */
export function spelledValues({ before, after, comparison, written }: Change): BlindSpot[] {
  return comparison.symbols.flatMap(({ change, before: old, after: now }) => {
    if (change !== 'changed' || !old || !now || after.isTest(now)) return [];
    const current = valuesIn(after, now);
    const replaced = [...valuesIn(before, old)].filter(
      ([name, value]) => current.has(name) && ![...current.values()].includes(value),
    );
    const keptKeys = quotedKeysIn(after, now);
    const lostKeys = quotedKeysIn(before, old).filter((key) => !keptKeys.includes(key));
    const losses = [
      ...replaced.map(([name, value]) => ({ value, loss: `${name} no longer has the value` })),
      ...lostKeys.map((value) => ({ value, loss: `${now.name} no longer has the key` })),
    ];
    return losses.flatMap(({ value, loss }) => {
      const places = after.sourceLinesWith(value, new RegExp(`['"\`]${escapePattern(value)}['"\`]`));
      const message = `${loss} "${value}". Read whether this line means it.`;
      const unseen = places.filter((at) => keyOf(at) === keyOf(now) || !written.includes(keyOf(at)));
      return places.length > MAX_PLACES ? [] : unseen.map((at) => blindSpot('use', value, at, message));
    });
  });
}

function quotedKeysIn(state: Inspector, symbol: SymbolNode): string[] {
  return linesOfData(state, symbol).flatMap((line) => QUOTED_KEY.exec(line)?.[1] ?? []);
}

function linesOfData(state: Inspector, symbol: SymbolNode): string[] {
  return /^(constant|enum|property|variable)$/.test(symbol.kind) ? state.linesOf(symbol) : [];
}

/** By the name of the constant, or of each member. */
function valuesIn(state: Inspector, symbol: SymbolNode): Map<string, string> {
  const assignments = linesOfData(state, symbol)
    .map((line) => ASSIGNED_WORD.exec(line))
    .filter((it) => it !== null);
  return new Map(assignments.map(([, name = '', value = '']) => [name, value]));
}
