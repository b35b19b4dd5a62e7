import { hashOf } from '../text/hash';

/** What code is made of, as short hashes of its adjacent words. It tells how alike two texts are, and quotes neither. */
export type Sketch = string[];

const MAX_PAIRS = 400;
const COMMENT = /\/\*[^]*?\*\/|(?<![:'"\w])(\/\/|# ).*/g;
const WORD = /[\p{L}\p{N}_$]+|[^\s\p{L}\p{N}_$'"`;,(){}]/gu;

/** `name` is the symbol's own, which a rename changes. */
export function sketchOf(code: string, name: string): Sketch {
  const words = (code.replace(COMMENT, '').match(WORD) ?? []).filter((word) => word !== name && word !== 'export');
  const pairs = new Set(words.slice(1).map((word, at) => hashOf(`${words[at]} ${word}`).slice(0, 6)));
  // The smallest hashes are the same sample of any two long texts.
  return [...pairs].sort().slice(0, MAX_PAIRS);
}

/** From 0 to 1. */
export function likeness(a: Sketch, b: Sketch): number {
  const sampledUpTo = [a, b].flatMap((it) => (it.length === MAX_PAIRS ? it.slice(-1) : [])).sort()[0];
  const [ours = [], theirs = []] = [a, b].map((it) =>
    it.filter((hash) => sampledUpTo === undefined || hash <= sampledUpTo),
  );
  const shared = new Set(ours);
  return (2 * theirs.filter((hash) => shared.has(hash)).length) / Math.max(1, ours.length + theirs.length);
}
