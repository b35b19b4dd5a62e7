import type { SymbolFact } from '../model/facts';
import { redactSecrets } from '../text/redact';
import { FIELD_PREFIX } from '../text/search-fields';
import { termsOfToken, tokensOf } from '../text/words';

export interface SearchTerms {
  /** How often each term occurs, with the prefix of its field. */
  counts: Map<string, number>;
  /** The length of the text, in tokens. */
  total: number;
}

export function searchTermsOf(path: string, text: string, symbols: readonly SymbolFact[]): SearchTerms {
  const counts = new Map<string, number>();
  const add = (prefix: string, tokens: string[]): void => {
    const repeats = new Map<string, number>();
    for (const token of tokens) repeats.set(token, (repeats.get(token) ?? 0) + 1);
    for (const [token, times] of repeats) {
      for (const term of termsOfToken(token)) counts.set(prefix + term, (counts.get(prefix + term) ?? 0) + times);
    }
  };
  const tokens = tokensOf(`${path}\n${redactSecrets(text)}`);
  add(FIELD_PREFIX.text, tokens);
  add(FIELD_PREFIX.symbols, tokensOf(symbols.map((it) => (it.kind === 'module' ? '' : it.name)).join(' ')));
  add(FIELD_PREFIX.path, tokensOf(path.replace(/(?<=[^/])\.[^./]+$/, '').replaceAll('-', '_')));
  return { counts, total: tokens.length };
}
