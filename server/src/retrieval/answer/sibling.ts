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
  const segments = file.path.split('/');
  // At most one folder differs, so a sibling shares the upper half of the folders or the lower. Few paths are then split.
  const half = (segments.length - 1) >> 1;
  const [upper, lower] = [segments.slice(0, half).join('/'), segments.slice(half, -1).join('/')];
  const isNear = ({ repo, language, role, path }: IndexedFile): boolean =>
    repo === file.repo &&
    language === file.language &&
    role === 'source' &&
    (path.startsWith(upper) || path.includes(lower)) &&
    differsLittle(segments, path.split('/'));
  const candidates = index
    .files()
    .filter(isNear)
    .flatMap((other) => {
      const swap = onlySwap(words, wordsOf(other.path));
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

/** A quick test, before any path is split into words: only the name and one folder may differ, and not wholly both. */
function differsLittle(ours: readonly string[], theirs: readonly string[]): boolean {
  if (ours.length !== theirs.length) return false;
  const folders = ours.slice(0, -1).filter((segment, at) => segment !== theirs[at]);
  const [name = '', other = ''] = [ours.at(-1), theirs.at(-1)];
  const sharesFolderWord = folders.some((folder) => name.toLowerCase().includes(folder.slice(0, 4).toLowerCase()));
  return folders.length === 0 || (folders.length === 1 && (name === other || sharesFolderWord));
}
