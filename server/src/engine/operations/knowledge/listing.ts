import * as z from 'zod';
import { type JudgedRecord, type Knowledge, STATUSES } from '../../../model/knowledge';
import { escapeMarkdown, inlineCode } from '../../../text/markdown';

export const statusField = z.enum(STATUSES).optional().describe('Only those of this status.');

/** The lines below a record's heading: its evidence, and whatever a reader must know before believing it. */
export function renderStanding({ evidence, reason, note, hints = [] }: JudgedRecord): string[] {
  const places = evidence.map(({ kind, target, path, line }) =>
    kind === 'file' || kind === 'range'
      ? inlineCode(target)
      : `${inlineCode(target)} (${kind === 'symbol' ? `line ${line}` : inlineCode(`${path}:${line}`)})`,
  );
  return [places.join(', '), ...[reason, note, ...hints].flatMap((text) => (text ? escapeMarkdown(text) : []))].map(
    (line) => `  - ${line}`,
  );
}

export function renderSkipped(problems: Knowledge['problems']): string[] {
  return problems.flatMap(({ message }) => ['', `Skipped: ${escapeMarkdown(message)}`]);
}
