import type { Use } from '../../../graph/questions/uses';
import { MODULE_SYMBOL } from '../../../model/ids';
import { escapeMarkdown } from '../../../text/markdown';
import { placeWriter } from './lists';

export function displayName(name: string): string {
  return name === MODULE_SYMBOL ? 'top level' : escapeMarkdown(name);
}

/** One line for each use. A plain static call, the usual case, gets no remark. */
export function renderUses<T extends Use>(uses: readonly T[], remark: (use: T) => string[] = () => []): string[] {
  const place = placeWriter(uses);
  return uses.map((use) => {
    const remarks = [
      ...(use.via === 'calls' ? [] : [use.via]),
      ...remark(use),
      ...(use.certainty === 'inferred' ? ['inferred'] : []),
    ];
    return `- ${place(use)}${use.kind === 'file' && use.name === use.path ? '' : ` ${displayName(use.name)}`}${remarks.length ? ` (${remarks.join(', ')})` : ''}`;
  });
}
