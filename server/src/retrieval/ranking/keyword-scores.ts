import type { IndexedFile } from '../../model/graph';
import type { FileKey } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { FIELD_PREFIX, searchNameOf, type SearchField } from '../../text/search-fields';
import { stemsOf } from '../../text/words';
import { rarityIn, type Task } from './task';

/** Fitted on commit histories; docs/benchmarks.md says how, and how they hold on a repository left out. */
export const WEIGHTS = {
  text: 0.5,
  symbols: 0.55,
  path: 0.6,
  /** The task's words that the file has at all, however seldom. */
  coverage: 0.2,
  /** The share of the file name's words that the task holds. */
  name: 0.08,
  /** The task's words that lie close together. */
  passage: 0.22,
  history: 0.9,
  /** For each e-fold of a source file's length: where there is more code, more changes land. */
  size: 0.04,
};

/** BM25's two constants for each field: how soon repeats stop counting, and how much a file's length dilutes them. */
const DAMPING: Record<SearchField, [saturation: number, lengthEffect: number]> = {
  text: [0.8, 0.5],
  symbols: [1.2, 0.3],
  path: [0, 0],
};
const COMPOUND_WEIGHT = 0.6;
/** In tokens. */
const SHORT_FILE = 300;
const LONG_FILE = 10_000;
const NAMES_COMPARED = 80;
const FIELDS = Object.keys(FIELD_PREFIX) as SearchField[];

export interface KeywordMatch {
  file: IndexedFile;
  /** How much of the task its text holds, from 0 to about 1. */
  textShare: number;
  /** The task's words that each field holds. */
  words: Partial<Record<SearchField, string[]>>;
  score: number;
}

/** Code and documents are searched apart, from one pass. */
const matchesByTask = new WeakMap<Task, KeywordMatch[]>();

/** BM25 over each field of the files that `accepts` takes, best first. */
export function matchKeywords(
  index: ProjectIndex,
  task: Task,
  accepts: (file: IndexedFile) => boolean,
): KeywordMatch[] {
  const all = matchesByTask.get(task) ?? matchFields(index, task);
  matchesByTask.set(task, all);
  const found = all.filter(({ file }) => accepts(file));
  const stems = new Set(task.terms.map(({ stem }) => stem));
  // Stemming every name would take longer than all the rest.
  const leading = found.slice(0, NAMES_COMPARED).map((match) => {
    const name = match.words.path ? stemsOf(searchNameOf(match.file.path)) : [];
    const share = name.filter((stem) => stems.has(stem)).length / Math.max(1, name.length);
    return { ...match, score: match.score + WEIGHTS.name * share };
  });
  return leading.sort((a, b) => b.score - a.score).concat(found.slice(NAMES_COMPARED));
}

function matchFields(index: ProjectIndex, task: Task): KeywordMatch[] {
  const code = index.files().filter(({ role }) => role === 'source');
  const meanLength = code.length ? code.reduce((sum, { words }) => sum + words, 1) / code.length : Infinity;
  const matches = new Map<FileKey, KeywordMatch>();
  for (const [at, term] of [...task.terms, ...task.compounds].entries()) {
    const isWord = at < task.terms.length;
    for (const field of FIELDS) {
      const isText = field === 'text';
      const postings = isText ? term.postings : index.postings(FIELD_PREFIX[field] + term.stem);
      const rarity = isText ? term.rarity : rarityIn(term, postings.length, index.files().length);
      const share = (rarity / task.mass) * (isWord ? 1 : COMPOUND_WEIGHT);
      const [saturation, lengthEffect] = DAMPING[field];
      for (const { key, weight } of postings) {
        const match = matches.get(key) ?? startMatch(index.file(key), matches);
        if (!match) continue;
        const length = 1 - lengthEffect + (lengthEffect * match.file.words) / meanLength;
        const held = (share * weight) / (weight + saturation * length);
        match.score += WEIGHTS[field] * held + (isText ? WEIGHTS.coverage * share : 0);
        if (isText) match.textShare += held;
        if (isWord) (match.words[field] ??= []).push(term.word);
      }
    }
  }
  return [...matches.values()].sort((a, b) => b.score - a.score);
}

function startMatch(file: IndexedFile | undefined, matches: Map<FileKey, KeywordMatch>): KeywordMatch | undefined {
  if (!file) return undefined;
  const size = file.role === 'source' ? Math.log(1 + Math.min(file.words, LONG_FILE) / SHORT_FILE) : 0;
  const words = { text: undefined, symbols: undefined, path: undefined };
  const match = { file, textShare: 0, words, score: WEIGHTS.size * size };
  matches.set(file.key, match);
  return match;
}

const MAX_WORDS_NAMED = 5;

export function listWords(words: readonly string[]): string {
  return words.slice(0, MAX_WORDS_NAMED).join(', ') + (words.length > MAX_WORDS_NAMED ? ', …' : '');
}

/** Each word is named once, in the field where it says most. */
export function reasonsOf({ words }: KeywordMatch): string[] {
  const named = new Set<string>();
  const reason = (lead: string, own: string[] = []): string[] => {
    const fresh = own.filter((word) => !named.has(word));
    for (const word of fresh) named.add(word);
    return fresh.length ? [`${lead} ${listWords(fresh)}`] : [];
  };
  const reasons = [
    ...reason('path has', words.path),
    ...reason('symbols have', words.symbols),
    ...reason('text has', words.text),
  ];
  return reasons.length ? reasons : ["has the task's words written as one"];
}
