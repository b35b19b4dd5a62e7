import { stemmer } from 'stemmer';

/** A run of letters, digits and underscores. Listing what ends one is several times as fast as Unicode classes. */
const TOKEN = /[^\0-/:-@[-^`{-\xbf\u2000-\u2bff\u3000-\u303f\ud800-\udfff\uff00-\uff20\ufffd]{2,}/g;
const PART = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d{3,}|[^\0-\x7f]+/g;
/** Thai, Japanese, Chinese and Korean do not set their words apart, so pairs of characters stand in for words. */
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;
const LONGEST_WORD = 30;
const LONGEST_IDENTIFIER = 80;
const MAX_REMEMBERED = 200_000;

const STOP_WORDS = new Set(
  (
    'a an and are as at be been but by can could did do does for from had has have how i if in into is it its me my ' +
    'of on or our should so than that the their them then there these they this those to us was we were what when ' +
    'where which while who why will with would you your'
  ).split(' '),
);

/** By stem. Each begins its long form, so that a search for beginnings finds both. */
const ABBREVIATIONS = new Map(
  Object.entries({
    administr: 'admin',
    applic: 'app',
    argument: 'arg',
    attribut: 'attr',
    authent: 'auth',
    calcul: 'calc',
    configur: 'config',
    directori: 'dir',
    environ: 'env',
    inform: 'info',
    initi: 'init',
    maximum: 'max',
    minimum: 'min',
    navig: 'nav',
    paramet: 'param',
    properti: 'prop',
    repositori: 'repo',
    statist: 'stat',
    synchron: 'sync',
  }),
);

const stems = new Map<string, string>();
const termsByToken = new Map<string, string[]>();

/** A text's identifiers and words, as they are written. */
export function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

/** Lower-case and without accents, with identifiers split at their humps: `parseHTTPHeader` has three words. */
export function wordsOf(text: string): string[] {
  return tokensOf(text).flatMap(wordsOfToken);
}

function wordsOfToken(token: string): string[] {
  if (token.length > LONGEST_IDENTIFIER && !UNSPACED.test(token)) return [];
  const words: string[] = [];
  for (const part of withoutAccents(token).match(PART) ?? []) {
    if (UNSPACED.test(part))
      for (let at = 0; at < Math.max(1, part.length - 1); at++) words.push(part.slice(at, at + 2));
    else if (part.length > 1 && part.length <= LONGEST_WORD) words.push(part.toLowerCase());
  }
  return words;
}

export function withoutAccents(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text;
  const bare = text.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
  return bare.normalize().replaceAll('ß', 'ss');
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

/** What `retry`, `retries` and `retrying` have in common. Words of other scripts stay as they are. */
export function stemOf(word: string): string {
  if (word.length < 4 || word.charCodeAt(0) > 127) return word;
  return stems.get(word) ?? remember(stems, word, shorten(stemmer(word)));
}

/** The stemmer keeps a `scraper` apart from `scraping`, and `config` from `configuration`; code does not. */
function shorten(stem: string): string {
  return ABBREVIATIONS.get(stem) ?? stem.replace(/(?<=[a-z]{4})(?:er|or|e)$/, '');
}

/** The stems of a text's words, in order, without words such as "the". */
export function stemsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !isStopWord(word))
    .map(stemOf);
}

/** What a token is found by: its stems and, if it has several words, their compound, so that `webHook` is a `webhook`. */
export function splitToken(token: string): string[] {
  const words = wordsOfToken(token);
  const terms = words.filter((word) => !isStopWord(word)).map(stemOf);
  if (words.length > 1 && !UNSPACED.test(token)) terms.push(compoundOf(words));
  return terms;
}

export function termsOfToken(token: string): readonly string[] {
  return termsByToken.get(token) ?? remember(termsByToken, token, splitToken(token));
}

export function compoundOf(words: readonly string[]): string {
  const joined = words.join('');
  // Short compounds are also written as one word, and must come to the same term.
  return words.length === 2 ? stemOf(joined) : joined;
}

export function termsOf(text: string): string[] {
  return tokensOf(text).flatMap(termsOfToken);
}

function remember<Value>(cache: Map<string, Value>, key: string, value: Value): Value {
  if (cache.size >= MAX_REMEMBERED) cache.clear();
  cache.set(key, value);
  return value;
}

/** Markup may spell the component `HiveCard` as `hive-card`. */
export function componentNameOf(tag: string): string {
  return tag.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());
}
