import * as z from 'zod';
import { MODULE_SYMBOL, splitSymbolId } from '../../../model/ids';
import { spellingOf } from '../../../model/node-kinds';
import type { Entry } from '../../../model/surface';
import { escapeMarkdown, inlineCode } from '../../../text/markdown';
import { placeWriter } from './lists';

export const unguardedField = z
  .boolean()
  .default(false)
  .describe('Only those with no known guard: nothing was seen to turn a caller away.');

/** One line for each entry, with its handler and its guards. */
export function renderEntries(entries: readonly Entry[]): string[] {
  const place = placeWriter(entries);
  return entries.map((entry) => {
    const handler = entry.handler && splitSymbolId(entry.handler)?.qualifiedName;
    // An inline handler's name only repeats the entry's.
    const isWorthNaming = handler && handler !== MODULE_SYMBOL && !handler.includes('(');
    const remarks = [
      ...(entry.guards.length > 0 ? [`guards: ${entry.guards.map(escapeMarkdown).join(', ')}`] : []),
      ...(entry.certainty === 'inferred' ? ['inferred'] : []),
    ];
    const handledBy = isWorthNaming ? ` → ${escapeMarkdown(handler)}` : '';
    return `- ${inlineCode(spellingOf(entry))} ${place(entry)}${handledBy}${remarks.length ? ` (${remarks.join('; ')})` : ''}`;
  });
}
