import { type BlindSpot, blindSpot } from '../coverage/blind-spot';
import type { SymbolNode } from '../model/graph';
import { keyOf } from '../model/ids';
import { escapePattern } from '../text/patterns';
import type { Change } from './change';

/** `NAME = 'value'`, in an enum or alone, also with the label that Django's choices have. */
const ASSIGNED_WORD = /^\s*(?:export )?(?:const )?[A-Z]\w*(?:: \w+)?\s*=\s*\(?(['"])([a-z][\w:.-]{2,})\1\s*(?:[,;]|$)/i;
/** A word that is spelled more often than this has other meanings too. */
const MAX_PLACES = 12;

/** Code that spells a constant's value instead of naming it is left behind when the value changes. */
export function spelledValues({ before, after, comparison, written }: Change): BlindSpot[] {
  const valuesOf = (symbol: SymbolNode): string[] =>
    /^(constant|enum|property|variable)$/.test(symbol.kind)
      ? before.linesOf(symbol).flatMap((line) => ASSIGNED_WORD.exec(line)?.[2] ?? [])
      : [];
  return comparison.symbols.flatMap(({ change, before: old, after: now }) => {
    if (change !== 'changed' || !old || !now || after.isTest(now)) return [];
    return valuesOf(old).flatMap((value) => {
      const quoted = new RegExp(`['"\`]${escapePattern(value)}['"\`]`);
      const places = quoted.test(after.linesOf(now).join()) ? [] : after.sourceLinesWith(value, quoted);
      const message = `${now.qualifiedName} no longer has the value "${value}". Read whether this line means it.`;
      const unseen = places.filter((at) => keyOf(at) === keyOf(now) || !written.includes(keyOf(at)));
      return places.length > MAX_PLACES ? [] : unseen.map((at) => blindSpot('use', value, at, message));
    });
  });
}
