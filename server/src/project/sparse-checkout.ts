import { join, posix } from 'node:path';
import { addToList } from '../model/list-map';
import type { SkippedFile } from '../model/project';
import { statIfPresent } from '../platform/files';
import { type GitCheckout, runGit } from '../platform/git';

export const NOT_CHECKED_OUT = 'it is outside the sparse checkout';

export function mayBeSparse({ gitDir }: GitCheckout): boolean {
  return statIfPresent(join(gitDir, 'info', 'sparse-checkout')) !== undefined;
}

/** For each folder, the names in it that are, or hold, files that git tracks and has not checked out. */
export async function namesLeftOut(root: string): Promise<Map<string, string[]>> {
  const entries = (await runGit(root, 'ls-files', ['-t', '-z'])).split('\0');
  const names = new Map<string, string[]>();
  const seen = new Set(['.']);
  for (const entry of entries.filter((it) => it.startsWith('S '))) {
    for (let path = entry.slice(2); !seen.has(path); path = posix.dirname(path)) {
      seen.add(path);
      addToList(names, posix.dirname(path).replace(/^\.$/, ''), posix.basename(path));
    }
  }
  return names;
}

/** Tells the paths of a repository that are missing only because the checkout is sparse. */
export function outsideCheckout(skipped: readonly SkippedFile[], repo: string): (path: string) => boolean {
  const absent = new Set(skipped.flatMap((it) => (it.repo === repo && it.reason === NOT_CHECKED_OUT ? it.path : [])));
  const isAbsent = (path: string): boolean =>
    absent.has(path) || (path.includes('/') && isAbsent(path.slice(0, path.lastIndexOf('/'))));
  return (path) => absent.size > 0 && isAbsent(path);
}
