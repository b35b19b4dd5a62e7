import { type FileKey, keyOf, splitFileKey } from '../model/ids';
import { searchNameOf } from '../text/search-fields';
import type { Comparison } from './compare';

/** From each file that is gone to the new one that it has become: by its content, its symbols, or else its name. */
export function fileMoves({ before, after, files, symbols }: Comparison): Map<FileKey, FileKey> {
  const open = new Set(files.filter(({ change }) => change === 'added').map(keyOf));
  const removed = files.filter(({ change }) => change === 'removed').map(keyOf);
  const moved = new Set(
    symbols.flatMap((it) => (it.before && it.after ? `${keyOf(it.before)}\n${keyOf(it.after)}` : [])),
  );
  const signs: ((old: FileKey, now: FileKey) => boolean)[] = [
    (old, now) => before.file(old)?.hash === after.file(now)?.hash,
    (old, now) => moved.has(`${old}\n${now}`),
    (old, now) => searchNameOf(splitFileKey(old).path) === searchNameOf(splitFileKey(now).path),
  ];
  const moves = new Map<FileKey, FileKey>();
  for (const isSame of signs) {
    for (const old of removed.filter((key) => !moves.has(key))) {
      const [only, ...others] = [...open].filter((now) => isSame(old, now));
      if (only === undefined || others.length > 0) continue;
      moves.set(old, only);
      open.delete(only);
    }
  }
  return moves;
}
