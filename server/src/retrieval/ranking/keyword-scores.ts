import type { IndexedFile } from '../../model/graph';
import type { FileKey } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { FIELD_PREFIX, nameAndFolderOf, type SearchField } from '../../text/search-fields';
import { stemsOf } from '../../text/words';
import type { Task } from './task';

/** Fitted on commit histories; docs/benchmarks.md says how, and how they hold on a repository left out. */
export const WEIGHTS = {
  text: 1,
  symbols: 0.3,
  name: 0.4,
  folder: 0.4,
  /** The share of the file name's words that the task holds. */
  wholeName: 0.3,
  /** Words that lie close together, and words that follow each other. */
  passage: 0.4,
  adjacent: 0.2,
  history: 0.6,
};

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.5;
const COMPOUND_WEIGHT = 0.4;
const FIELDS = Object.keys(FIELD_PREFIX) as SearchField[];

export interface KeywordMatch {
  file: IndexedFile;
  /** Each a share of the task's mass. */
  shares: Record<SearchField | 'wholeName', number>;
  /** The task's words that each field holds. */
  words: Partial<Record<SearchField, string[]>>;
  score: number;
}

/** BM25 over each field of the files that `accepts` takes, best first. */
export function matchKeywords(
  index: ProjectIndex,
  task: Task,
  accepts: (file: IndexedFile) => boolean,
): KeywordMatch[] {
  const code = index.files().filter(({ role }) => role === 'source');
  const meanLength = code.reduce((sum, { words }) => sum + words, 1) / Math.max(1, code.length);
  const matches = new Map<FileKey, KeywordMatch | undefined>();
  const matchOf = (key: FileKey): KeywordMatch | undefined => {
    if (!matches.has(key)) {
      const file = index.file(key);
      const shares = { text: 0, symbols: 0, name: 0, folder: 0, wholeName: 0 };
      matches.set(key, file && accepts(file) ? { file, shares, words: {}, score: 0 } : undefined);
    }
    return matches.get(key);
  };

  for (const [at, term] of [...task.terms, ...task.compounds].entries()) {
    if (term.postings.length === 0) continue;
    const isWord = at < task.terms.length;
    const share = (term.rarity / task.mass) * (isWord ? 1 : COMPOUND_WEIGHT);
    for (const field of FIELDS) {
      const postings = field === 'text' ? term.postings : index.postings(FIELD_PREFIX[field] + term.stem);
      for (const { key, weight } of postings) {
        const match = matchOf(key);
        if (!match) continue;
        const length = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * match.file.words) / meanLength;
        const damping = field === 'text' ? SATURATION * length : field === 'symbols' ? SATURATION : 0;
        match.shares[field] += (share * weight) / (weight + damping);
        if (isWord) (match.words[field] ??= []).push(term.word);
      }
    }
  }

  const found = [...matches.values()].filter((match) => match !== undefined);
  for (const match of found) {
    const { shares, words, file } = match;
    if (words.name) {
      const length = new Set(stemsOf(nameAndFolderOf(file.path).name)).size;
      shares.wholeName = shares.name * Math.min(1, words.name.length / length) ** 2;
    }
    match.score = FIELDS.reduce(
      (sum, field) => sum + WEIGHTS[field] * shares[field],
      WEIGHTS.wholeName * shares.wholeName,
    );
  }
  return found.sort((a, b) => b.score - a.score);
}

const MAX_WORDS_NAMED = 5;

export function listWords(words: readonly string[]): string {
  return words.slice(0, MAX_WORDS_NAMED).join(', ') + (words.length > MAX_WORDS_NAMED ? ', …' : '');
}

/** Each word is named once, in the field where it says most. */
export function reasonsOf({ words }: KeywordMatch): string[] {
  const named = new Set<string>();
  const reason = (lead: string, own: string[] = []): string[] => {
    const fresh = [...new Set(own)].filter((word) => !named.has(word));
    for (const word of fresh) named.add(word);
    return fresh.length ? [`${lead} ${listWords(fresh)}`] : [];
  };
  const reasons = [
    ...reason('path has', [...(words.name ?? []), ...(words.folder ?? [])]),
    ...reason('symbols have', words.symbols),
    ...reason('text has', words.text),
  ];
  return reasons.length ? reasons : ["has the task's words written as one"];
}
