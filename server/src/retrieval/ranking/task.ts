import type { FileKey } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { SMALL_TALK } from '../../text/small-talk';
import { compoundOf, isStopWord, stemOf, tokensOf, wordsOf } from '../../text/words';

export interface Term {
  stem: string;
  /** As the task has it, in lower case. */
  word: string;
  /** The more files hold it, the less. */
  rarity: number;
  /** Below 1 for a word that says what to do rather than where. It is part of `rarity`. */
  emphasis: number;
  /** The files whose text holds it, and how often. */
  postings: { key: FileKey; weight: number }[];
}

/** A task, read for searching. */
export interface Task {
  text: string;
  /** Its words, in order, each once. */
  terms: Term[];
  /** Its identifiers and its adjacent words, as the single terms that code would make of them. */
  compounds: Term[];
  /** What a file that held the whole task would score. Scores are shares of it, and so compare between tasks. */
  mass: number;
  /** How many of its words are more than small talk. */
  subjects: number;
  /** It could be said in any project, as "fix the type error" could. */
  isChore: boolean;
}

const MAX_WORDS_READ = 300;
const MAX_TERMS = 32;
/** No file holds all of a long text, so beyond this many words each counts for less. */
const TYPICAL_TERMS = 8;
/** Of the rarest word's weight: the least mass, so that one common word is no full match. */
const LEAST_MASS = 0.8;

const CHORE_WORDS = new Set(
  (
    'branch bugs build check checks ci class clean cleanup code comment comments compile compiler conflict conflicts ' +
    'console debug diff error errors fail failed failing fails failure failures file files format formatting function ' +
    'functions import imports line lines lint linter log logs merge message method open pr pull rebase refactor ' +
    'remaining rename request revert review type typecheck types typo typos unit unused variable variables warning ' +
    'warnings write'
  ).split(' '),
);
/** These ask for something, and say nothing of what. */
const REQUEST_WORDS = new Set([
  'please',
  'want',
  'need',
  'let',
  'thanks',
  'works',
  'fix',
  'make',
  'implement',
  'implemented',
]);

const CHANGE_WORDS = new Set(
  (
    'ability add added adding adds allow also avoid better broken bug change changed changes correct correctly ensure ' +
    'feature fixed fixes handle improve improved instead issue missing more new not only prevent properly remove ' +
    'removed show some support update updated use using'
  ).split(' '),
);
const CHANGE_EMPHASIS = 0.5;
/** Words are rarer in a short field, such as the path, than in whole files. */
const SHORT_FIELD = 0.7;

/** A term's weight in one field: half by how rare it is in the code, half by how rare in that field. */
export function rarityIn({ rarity, emphasis }: Term, holders: number, all: number): number {
  return (rarity + emphasis * SHORT_FIELD * rarityOf(holders, all)) / 2;
}

export function rarityOf(holders: number, all: number): number {
  return Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
}

/** `meaning` is searched in place of the text, where that is in another language than the code. */
export function readTask(index: ProjectIndex, text: string, meaning = withoutNoise(text)): Task {
  const fileCount = index.files().filter(({ role }) => role === 'source').length;
  const termOf = (stem: string, word: string): Term => {
    const postings = index.postings(stem);
    // Rare in code, that is: a hundred translations of one message do not make its words common.
    const holders = postings.filter(({ key }) => index.file(key)?.role === 'source').length;
    const emphasis = CHANGE_WORDS.has(word) ? CHANGE_EMPHASIS : 1;
    return {
      stem,
      word,
      postings,
      emphasis,
      rarity: emphasis * rarityOf(Math.max(1, holders), Math.max(1, fileCount)),
    };
  };
  const allWords = wordsOf(inWordsOfCode(index, meaning)).slice(0, MAX_WORDS_READ);
  const words = allWords.filter((word) => !isStopWord(word) && !REQUEST_WORDS.has(word));
  const all = [...new Map(words.map((word) => [stemOf(word), word]))].map(([stem, word]) => termOf(stem, word));
  const kept = new Set(
    all
      .toSorted((a, b) => Number(b.postings.length > 0) - Number(a.postings.length > 0) || b.rarity - a.rarity)
      .slice(0, MAX_TERMS),
  );
  const terms = all.filter((term) => kept.has(term));

  const joined = new Map<string, string>();
  for (const [at, word] of allWords.slice(0, MAX_TERMS * 2).entries()) {
    const next = allWords[at + 1];
    if (next && !(isStopWord(word) && isStopWord(next))) joined.set(compoundOf([word, next]), `${word} ${next}`);
  }
  for (const token of tokensOf(meaning).slice(0, MAX_WORDS_READ)) {
    const parts = wordsOf(token);
    if (parts.length > 1) joined.set(compoundOf(parts), token);
  }
  const compounds = [...joined]
    .filter(([stem]) => !all.some((term) => term.stem === stem))
    .map(([stem, word]) => termOf(stem, word))
    .filter(({ postings }) => postings.length > 0);

  const total = terms.reduce((sum, { rarity }) => sum + rarity, 0);
  const mass = Math.max(
    total * Math.min(1, Math.sqrt(TYPICAL_TERMS / terms.length)),
    LEAST_MASS * rarityOf(1, Math.max(2, fileCount)),
  );
  const subjects = all.filter(({ word }) => !SMALL_TALK.has(word) && !CHANGE_WORDS.has(word));
  return {
    text,
    terms,
    compounds,
    mass,
    subjects: subjects.length,
    isChore: subjects.every(({ word }) => CHORE_WORDS.has(word)),
  };
}

/** What people say in two words and code in one, under any of its usual names. */
const PHRASES: [said: RegExp, names: string[]][] = [
  [/\b(?:sign|log)(?:s|g?ing|g?ed)? in\b/gi, ['login', 'signin']],
  [/\b(?:sign|log)(?:s|g?ing|g?ed)? out\b/gi, ['logout', 'signout']],
  [/\bsign(?:s|ing|ed)? up\b/gi, ['signup', 'register']],
];

function inWordsOfCode(index: ProjectIndex, text: string): string {
  const known = (names: string[]): string => names.filter((name) => index.postings(stemOf(name)).length > 0).join(' ');
  return PHRASES.reduce((edited, [said, names]) => edited.replace(said, (phrase) => known(names) || phrase), text);
}

/** Without libraries' stack frames, and what differs between machines: hosts, ids, line numbers, the way to a file. */
function withoutNoise(text: string): string {
  return text
    .replace(/^[ \t]*(?:at |File ").*(?:node_modules|site-packages|node:|\/lib\/python\d).*$/gm, '')
    .replace(/^Traceback \(most recent call last\):|^[ \t]*at (?:async )?|^[ \t]*File(?= ")|, line \d+/gm, ' ')
    .replace(/\bhttps?:\/\/[^\s/]*/g, ' ')
    .replace(/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi, ' ')
    .replace(/[^\s("']{0,300}[\\/]([^\s\\/]{1,100})\.[a-z]{1,6}(?=:\d|")/g, ' $1')
    .replace(/(?<=\w)(?::\d+)+/g, ' ');
}

/** How much of the task a short text holds, from 0 to about 1, and the words in common. */
export function overlapOf(task: Task, terms: ReadonlySet<string>): { share: number; words: string[] } {
  const held = task.terms.filter(({ stem }) => terms.has(stem));
  return { share: held.reduce((sum, { rarity }) => sum + rarity, 0) / task.mass, words: held.map(({ word }) => word) };
}
