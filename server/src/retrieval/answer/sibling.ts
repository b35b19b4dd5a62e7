import type { IndexedFile } from '../../model/graph';
import type { FileKey } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { stemOf, wordsOf } from '../../text/words';

/** Of their symbols, once the one word is swapped. */
const LEAST_LIKENESS = 0.4;
const MAX_COMPARED = 30;

/** The file that does the same for another case: `slack/notifier.ts` for `teams/notifier.ts`. */
export function siblingOf(index: ProjectIndex, file: IndexedFile): IndexedFile | undefined {
  const words = wordsOf(file.path);
  const depth = file.path.split('/').length;
  const start = file.path.slice(0, file.path.indexOf('/') + 1);
  const candidates = index.files().flatMap((other) => {
    const isNear =
      other.repo === file.repo &&
      other.language === file.language &&
      other.role === 'source' &&
      other.path.startsWith(start);
    const swap = isNear && other.path.split('/').length === depth ? onlySwap(words, wordsOf(other.path)) : undefined;
    return swap ? { other, swap } : [];
  });
  const namesIn = (key: FileKey, word: string): Set<string> =>
    new Set(
      index
        .symbolsIn(key)
        .filter(({ kind }) => kind !== 'module' && kind !== 'property')
        .map(({ name }) =>
          wordsOf(name)
            .map((it) => (stemOf(it) === stemOf(word) ? '*' : it))
            .join(' '),
        ),
    );
  const scored = candidates.slice(0, MAX_COMPARED).map(({ other, swap: [own, theirs] }) => {
    const [ours, others] = [namesIn(file.key, own), namesIn(other.key, theirs)];
    const shared = [...ours].filter((name) => others.has(name));
    // Two files that only both have a `GET` or a `default` are not alike.
    const isTelling = shared.length > 2 || shared.some((name) => name.includes('*'));
    return { other, likeness: isTelling ? shared.length / Math.max(ours.size, others.size) : 0 };
  });
  return scored.filter(({ likeness }) => likeness >= LEAST_LIKENESS).sort((a, b) => b.likeness - a.likeness)[0]?.other;
}

/** The two words, where the lists differ in nothing else. */
function onlySwap(ours: readonly string[], theirs: readonly string[]): [string, string] | undefined {
  if (ours.length !== theirs.length) return undefined;
  const swaps = ours.flatMap((word, at): [string, string][] => (word === theirs[at] ? [] : [[word, theirs[at]!]]));
  return new Set(swaps.map((pair) => pair.map(stemOf).join())).size === 1 ? swaps[0] : undefined;
}
