import { type BlindSpot, blindSpot } from '../coverage/blind-spot';
import type { SymbolNode } from '../model/graph';
import { keyOf } from '../model/ids';
import { escapePattern } from '../text/patterns';
import type { Change } from './change';
import type { Inspector } from './inspector';

/** `NAME = 'value'`, in an enum or alone, also with the label that Django's choices have. */
const ASSIGNED_WORD = /^\s*(?:export )?(?:const )?(\w+)(?:: \w+)?\s*=\s*\(?['"]([a-z][\w:.-]{2,})['"]\s*(?:[,;]|$)/i;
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
    return replaced.flatMap(([name, value]) => {
      const places = after.sourceLinesWith(value, new RegExp(`['"\`]${escapePattern(value)}['"\`]`));
      const message = `${name} no longer has the value "${value}". Read whether this line means it.`;
      const unseen = places.filter((at) => keyOf(at) === keyOf(now) || !written.includes(keyOf(at)));
      return places.length > MAX_PLACES ? [] : unseen.map((at) => blindSpot('use', value, at, message));
    });
  });
}

/** By the name of the constant, or of each member. */
function valuesIn(state: Inspector, symbol: SymbolNode): Map<string, string> {
  const lines = /^(constant|enum|property|variable)$/.test(symbol.kind) ? state.linesOf(symbol) : [];
  const assignments = lines.map((line) => ASSIGNED_WORD.exec(line)).filter((it) => it !== null);
  return new Map(assignments.map(([, name = '', value = '']) => [name, value]));
}
