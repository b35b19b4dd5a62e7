import * as z from 'zod';
import { keyOf, MODULE_SYMBOL, splitFileKey, splitSymbolId } from '../../../model/ids';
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
    const handler = handlerName(entry);
    const remarks = [
      ...(entry.guards.length > 0 ? [`guards: ${entry.guards.map(escapeMarkdown).join(', ')}`] : []),
      ...(entry.certainty === 'inferred' ? ['inferred'] : []),
    ];
    const handledBy = handler ? ` → ${escapeMarkdown(handler)}` : '';
    return `- ${inlineCode(spellingOf(entry))} ${place(entry)}${handledBy}${remarks.length ? ` (${remarks.join('; ')})` : ''}`;
  });
}

/** An inline handler's name only repeats the entry's, and a default export is known by its file. */
function handlerName(entry: Entry): string | undefined {
  const { key = '', qualifiedName } = splitSymbolId(entry.handler ?? '') ?? {};
  if (qualifiedName === MODULE_SYMBOL || qualifiedName?.includes('(')) return undefined;
  if (qualifiedName !== 'default') return qualifiedName;
  return key === keyOf(entry) ? undefined : splitFileKey(key).path;
}
