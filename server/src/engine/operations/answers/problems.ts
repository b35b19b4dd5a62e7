import type { Location } from '../../../model/ids';
import { REVIEW_RULES } from '../../../model/review';
import { escapeMarkdown } from '../../../text/markdown';
import { count } from '../../../text/plural';
import { placeWriter } from './lists';

export const CHECK_RULES = {
  'stale-knowledge': REVIEW_RULES['stale-knowledge'],
  'dead-reference': REVIEW_RULES['dead-reference'],
  'unreadable-record': 'A record is malformed or holds merge markers.',
};

/** One finding of `check`. */
export interface Problem extends Location {
  rule: keyof typeof CHECK_RULES;
  message: string;
  /** The record that it is about. */
  id?: string;
  column?: number;
  reference?: string;
  replacement?: string;
  /** All the places, where it stands for several. */
  affected?: Location[];
}

export function renderProblems(report: { items: Omit<Problem, 'rule'>[]; documents: number; notes: string[] }): string {
  const { items, documents, notes } = report;
  const place = placeWriter(items);
  return [
    ...items.map((item) => `- ${place(item)} ${escapeMarkdown(item.message)}`),
    ...(items.length ? [''] : []),
    `${items.length ? count(items.length, 'problem') : 'No problems'}; ${count(documents, 'document')} checked.`,
    ...notes.map(escapeMarkdown),
  ].join('\n');
}
