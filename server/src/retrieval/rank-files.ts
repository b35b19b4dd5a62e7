import type { FileKey } from '../model/ids';
import type { ProjectIndex } from '../model/project-index';
import { compareText } from '../text/order';
import { wordsOf } from '../text/words';

export interface RankedFile {
  repo: string;
  path: string;
  line: number;
  score: number;
  reasons: string[];
}

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

/** BM25 over each file's path and text, best first. */
export function rankFiles(index: ProjectIndex, task: string): RankedFile[] {
  const files = index.files();
  const meanLength = files.reduce((sum, { words }) => sum + words, 0) / files.length;
  const hits = new Map<FileKey, { score: number; words: string[] }>();
  for (const word of new Set(wordsOf(task))) {
    const postings = index.postings(word);
    const rarity = Math.log(1 + (files.length - postings.length + 0.5) / (postings.length + 0.5));
    for (const { key, weight } of postings) {
      const length = (index.file(key)?.words ?? 0) / meanLength;
      const hit = hits.get(key) ?? { score: 0, words: [] };
      hit.score += (rarity * weight) / (weight + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * length));
      hit.words.push(word);
      hits.set(key, hit);
    }
  }
  return files
    .flatMap(({ key, repo, path }) => {
      const hit = hits.get(key);
      return hit ? [{ repo, path, line: 1, score: hit.score, reasons: [`mentions ${hit.words.join(', ')}`] }] : [];
    })
    .sort((a, b) => b.score - a.score || compareText(a.path, b.path));
}
