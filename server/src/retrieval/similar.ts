import type { SymbolNode } from '../model/graph';
import { fileKey, type FileKey } from '../model/ids';
import type { ProjectIndex } from '../model/project-index';
import { compareText } from '../text/order';
import { FIELD_PREFIX } from '../text/search-fields';
import { stemOf, stemsOf, termsOf } from '../text/words';
import type { PriorArt } from './answer/answer';
import { describeSymbol } from './answer/file-detail';
import { listWords } from './ranking/keyword-scores';
import { roleWeigher } from './ranking/roles';
import type { Task } from './ranking/task';

/** Verbs that programmers use for one another. */
const SYNONYMS = [
  'get fetch load find read retrieve lookup',
  'create add insert new make build generate',
  'delete remove destroy drop purge',
  'update edit modify change set',
  'save store persist write',
  'check validate verify ensure assert',
  'send emit publish dispatch deliver notify',
  'convert transform parse map',
  'format render display present',
  'start begin init open',
  'stop end close cancel',
  'calculate compute count',
];

/** What a word of the task counts for in each part of a symbol. */
const PLACE_WEIGHT = { name: 1, synonym: 0.6, owner: 0.6, doc: 0.5, signature: 0.35, path: 0.35 };
const KIND_WEIGHT: Partial<Record<SymbolNode['kind'], number>> = {
  function: 1,
  method: 1,
  class: 1,
  handler: 0.8,
  constant: 0.75,
  enum: 0.6,
  interface: 0.6,
  type: 0.6,
};
const LEAST_CONFIDENCE = 0.25;
const SAME_CODE = 0.9;
const LEAST_LINES_OF_A_COPY = 3;

type Place = keyof typeof PLACE_WEIGHT;

export interface SimilarOptions {
  /** How many of the likeliest files are looked into. */
  files: number;
  accepts?: (key: FileKey) => boolean;
}

/** Existing functions, classes and constants that do something like what a name or a phrase says, best first. */
export function findSimilar(index: ProjectIndex, task: Task, { files, accepts }: SimilarOptions): PriorArt[] {
  const weigh = roleWeigher(task.text);
  const groups = SYNONYMS.map((group) => group.split(' ').map(stemOf));
  const synonyms = new Map(task.terms.map(({ stem }) => [stem, groups.find((group) => group.includes(stem)) ?? []]));
  const namesakes = index.symbolsNamed(task.text.trim());
  const shapes = new Map(
    namesakes
      .filter(({ line, endLine }) => endLine - line + 1 >= LEAST_LINES_OF_A_COPY)
      .map((it) => [it.shape, it.name]),
  );
  const mass = task.terms.reduce((sum, { rarity }) => sum + rarity, 0);

  const judge = (symbol: SymbolNode, pathTerms: Set<string>): { score: number; reasons: string[] } => {
    if (symbol.name === task.text.trim()) return { score: 1, reasons: ['has this very name'] };
    if (shapes.has(symbol.shape))
      return { score: SAME_CODE, reasons: [`has the same code as ${shapes.get(symbol.shape)}`] };
    const name = termsOf(symbol.name);
    const isNamed = (stem: string): boolean => name.includes(stem);
    if (!task.terms.some(({ stem }) => isNamed(stem)) && !symbol.doc) return { score: 0, reasons: [] };
    const [owner, doc, signature] = [
      termsOf(symbol.parent ?? ''),
      termsOf(symbol.doc ?? ''),
      termsOf(symbol.signature),
    ];
    const placeOf = (stem: string): Place | undefined => {
      if (isNamed(stem)) return 'name';
      if (synonyms.get(stem)?.some(isNamed)) return 'synonym';
      if (owner.includes(stem)) return 'owner';
      if (doc.includes(stem)) return 'doc';
      return signature.includes(stem) ? 'signature' : pathTerms.has(stem) ? 'path' : undefined;
    };
    const found = new Map<Place, string[]>();
    let held = 0;
    for (const { stem, word, rarity } of task.terms) {
      const place = placeOf(stem);
      if (!place) continue;
      held += rarity * PLACE_WEIGHT[place];
      found.set(place, [...(found.get(place) ?? []), word]);
    }
    const named = (found.get('name')?.length ?? 0) + (found.get('synonym')?.length ?? 0);
    const focus = Math.min(1, named / Math.max(1, stemsOf(symbol.name).length));
    const reasons = [...found].map(([place, words]) =>
      place === 'synonym' ? `name has another word for ${listWords(words)}` : `${place} has ${listWords(words)}`,
    );
    return { score: (held / mass) * (0.7 + 0.25 * focus) * (KIND_WEIGHT[symbol.kind] ?? 0.4), reasons };
  };

  const keys = new Set([
    ...namesakes.map(({ repo, path }) => fileKey(repo, path)),
    ...likeliestFiles(index, task, files, accepts),
  ]);
  return [...keys]
    .flatMap((key) => {
      const file = index.file(key);
      if (!file || accepts?.(key) === false) return [];
      const pathTerms = new Set(termsOf(file.path));
      return index.symbolsIn(key).flatMap((symbol): PriorArt[] => {
        const { score, reasons } = symbol.kind === 'module' ? { score: 0, reasons: [] } : judge(symbol, pathTerms);
        const confidence = Math.round(score * weigh(file) * 100) / 100;
        if (confidence < LEAST_CONFIDENCE) return [];
        const { id, repo, path } = symbol;
        return [
          { id, ...describeSymbol(symbol), repo, path, reasons, provenance: ['index'], confidence, stale: false },
        ];
      });
    })
    .sort((a, b) => b.confidence - a.confidence || compareText(a.id, b.id));
}

function likeliestFiles(index: ProjectIndex, task: Task, limit: number, accepts: SimilarOptions['accepts']): FileKey[] {
  const scores = new Map<FileKey, number>();
  for (const { stem, rarity, postings } of [...task.terms, ...task.compounds]) {
    for (const { key } of index.postings(FIELD_PREFIX.symbols + stem)) scores.set(key, (scores.get(key) ?? 0) + rarity);
    for (const { key } of postings) scores.set(key, (scores.get(key) ?? 0) + rarity / 4);
  }
  return [...scores]
    .filter(([key]) => index.file(key)?.role === 'source' && accepts?.(key) !== false)
    .sort((a, b) => b[1] - a[1])
    .slice(0, limit)
    .map(([key]) => key);
}
