import { keyOf, type Location } from '../../model/ids';
import { ownerSymbol } from '../../model/owner-symbol';
import type { Change } from '../change';
import { type LostUse, whatBecameOf } from './lost-imports';

const LINES_OF_CALL = 5;

/** Channels hands a message of the type `chat.message` to its consumer's `chat_message`, and raises where there is none. */
export function lostConsumerMethods(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  return comparison.symbols.flatMap(({ before: old }) => {
    const consumer = old?.kind === 'method' && old.path.endsWith('.py') ? ownerSymbol(before.index, old) : undefined;
    if (!old || !consumer || !/Consumer\)/.test(consumer.signature)) return [];
    if (after.index.symbolsNamed(old.name).some(({ name, kind }) => name === old.name && kind === 'method')) return [];
    const message = new RegExp(String.raw`['"]type['"]:\s*['"]${old.name.replaceAll('_', '[._]')}['"]`);
    const [word = ''] = old.name.split('_');
    // A consumer often repeats the type in what it sends to the browser.
    const isSentToLayer = (at: Location): boolean => {
      const above = after.linesIn(keyOf(at)).slice(Math.max(0, at.line - LINES_OF_CALL), at.line);
      return above.some((line) => /\bgroup_send\b|layer\.send\b/.test(line));
    };
    const sends = after.sourceLinesWith(word, message).filter(isSentToLayer);
    return sends.map((at) => ({ ...whatBecameOf(change, old.name, consumer.name), at }));
  });
}
