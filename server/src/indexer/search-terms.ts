import { redactSecrets } from '../text/redact';
import { wordsOf } from '../text/words';

export interface SearchTerms {
  /** How often each term occurs. */
  counts: Map<string, number>;
  total: number;
}

export function searchTermsOf(path: string, text: string): SearchTerms {
  const words = wordsOf(`${path}\n${redactSecrets(text)}`);
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return { counts, total: words.length };
}
