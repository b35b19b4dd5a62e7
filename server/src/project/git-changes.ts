import type { Repository } from '../model/project';
import { type GitCommand, objectIdFrom, runGit } from '../platform/git';

export type PathStatus = 'added' | 'modified' | 'deleted';

/** What a command prints with `-z`. */
export async function gitFields({ root }: Repository, command: GitCommand, args: string[]): Promise<string[]> {
  return (await runGit(root, command, args)).split('\0').filter(Boolean);
}

export function baseOf({ root }: Repository, ref: string, head = 'HEAD'): Promise<string | undefined> {
  return objectIdFrom(root, 'merge-base', ['--end-of-options', ref, head]);
}

/** A submodule's new commit counts. Git need not enter the submodule to see that. */
export const WITH_SUBMODULES = '--ignore-submodules=dirty';

/** How the work tree differs from `base`, untracked files included. With `only`, just that path. */
export async function changedPaths(
  repository: Repository,
  base: string | undefined,
  ...only: string[]
): Promise<[string, PathStatus][]> {
  const listed = (...flags: string[]): Promise<string[]> =>
    gitFields(repository, 'ls-files', ['-z', ...flags, '--', ...only]);
  const added = [...(await listed('--others', '--exclude-standard')), ...(base ? [] : await listed('--cached'))];
  const paths = added.map((path): [string, PathStatus] => [path, 'added']);
  if (!base) return paths;
  const diff = (format: string): Promise<string[]> =>
    gitFields(repository, 'diff', [format, WITH_SUBMODULES, '--no-renames', '--relative', '-z', base, '--', ...only]);
  // We never refresh git's index, so a file that was only saved again is listed as modified. The counts leave it out.
  const [fields, counts] = await Promise.all([diff('--name-status'), diff('--numstat')]);
  const edited = new Set(counts.map((line) => line.replace(/^\S+\t\S+\t/, '')));
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const [letter, path = ''] = [fields[at], fields[at + 1]];
    const status = letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified';
    if (status !== 'modified' || edited.has(path)) paths.push([path, status]);
  }
  return paths;
}
