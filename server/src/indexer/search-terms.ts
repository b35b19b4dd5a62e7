import type { SymbolFact } from '../model/facts';
import { lookupKey } from '../store/index-layout';
import { redactSecrets } from '../text/redact';
import { FIELD_PREFIX, type SearchField } from '../text/search-fields';
import { termsOfToken, tokensOf } from '../text/words';

export interface SearchTerms {
  /** Parallel lists: each term's key in the index, and how often it occurs. */
  keys: string[];
  weights: number[];
  /** The length of the text, in tokens. */
  total: number;
}

/** One object for each term, shared by all files, so that counting a token takes a single look-up. */
interface Counter {
  key: string;
  count: number;
}

const MAX_REMEMBERED = 200_000;
const MAX_WEIGHT = 65_535;

const counters = new Map<string, Counter>();
const byToken: Record<SearchField, Map<string, Counter[]>> = { text: new Map(), symbols: new Map(), path: new Map() };

function countersOf(field: SearchField, token: string): Counter[] {
  // A copy, as a part of a string keeps the whole file's text alive.
  const own = Buffer.from(token).toString();
  const found = termsOfToken(own).map((term) => {
    const key = lookupKey.term(FIELD_PREFIX[field] + term);
    let counter = counters.get(key);
    if (!counter) counters.set(key, (counter = { key, count: 0 }));
    return counter;
  });
  byToken[field].set(own, found);
  return found;
}

export function searchTermsOf(path: string, text: string, symbols: readonly SymbolFact[]): SearchTerms {
  if (byToken.text.size > MAX_REMEMBERED) for (const cache of [counters, ...Object.values(byToken)]) cache.clear();
  const used: Counter[] = [];
  const add = (field: SearchField, source: string): number => {
    const tokens = tokensOf(source);
    const known = byToken[field];
    for (const token of tokens) {
      for (const counter of known.get(token) ?? countersOf(field, token)) if (counter.count++ === 0) used.push(counter);
    }
    return tokens.length;
  };
  const total = add('text', path) + add('text', redactSecrets(text));
  add('symbols', symbols.map((it) => (it.kind === 'module' ? '' : it.name)).join(' '));
  add('path', path.replace(/(?<=[^/])\.[^./]+$/, '').replaceAll('-', '_'));
  const terms = {
    keys: used.map(({ key }) => key),
    weights: used.map(({ count }) => Math.min(count, MAX_WEIGHT)),
    total,
  };
  for (const counter of used) counter.count = 0;
  return terms;
}
