import { lookupKey } from '../store/index-layout';
import { redactFile } from '../text/redact';
import { FIELD_PREFIX, type SearchField } from '../text/search-fields';
import { TermCounter } from '../text/term-counter';

export interface SearchTerms {
  /** Parallel lists: each term's key in the index, and how often it occurs. */
  keys: string[];
  weights: number[];
  /** The length of the text, in tokens. */
  total: number;
}

const MAX_REMEMBERED = 200_000;
const MAX_WEIGHT = 65_535;

/** Shared by all files. `keys` are by a term's number, so that each is made once. */
let known: { counter: TermCounter; keys: Record<SearchField, (string | undefined)[]> } | undefined;

export function searchTermsOf(path: string, text: string, symbolNames: string): SearchTerms {
  if (!known || known.counter.tokensKnown > MAX_REMEMBERED)
    known = { counter: new TermCounter(), keys: { text: [], symbols: [], path: [] } };
  const { counter, keys: keysByField } = known;
  const keys: string[] = [];
  const weights: number[] = [];
  const add = (field: SearchField, ...sources: string[]): number => {
    const tokens = sources.reduce((sum, source) => sum + counter.add(source), 0);
    const own = keysByField[field];
    while (own.length < counter.terms.length) own.push(undefined);
    counter.drain((term, count) => {
      keys.push((own[term] ??= lookupKey.term(FIELD_PREFIX[field] + counter.terms[term])));
      weights.push(Math.min(count, MAX_WEIGHT));
    });
    return tokens;
  };
  const total = add('text', path, redactFile(path, text));
  add('symbols', symbolNames);
  add('path', path.replace(/(?<=[^/])\.[^./]+$/, '').replaceAll('-', '_'));
  return { keys, weights, total };
}
