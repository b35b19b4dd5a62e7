import { join } from 'node:path';
import type { Project, Repository } from '../model/project';
import { type GitCommand, runGit } from '../platform/git';
import { decodeText } from '../text/decode';
import { mayOpen } from './read-file';

export type PathStatus = 'added' | 'modified' | 'deleted';

/** Windows limits a command line to 32,000 characters. */
export const PATHS_PER_COMMAND = 200;

/** What a command prints with `-z`. */
export async function gitFields({ root }: Repository, command: GitCommand, args: string[]): Promise<string[]> {
  return (await runGit(root, command, args)).split('\0').filter(Boolean);
}

export async function baseOf({ root }: Repository, ref: string): Promise<string | undefined> {
  // Git fails alike for an unknown ref and for a repository with no commit yet.
  const base = await runGit(root, 'merge-base', ['--end-of-options', ref, 'HEAD']).catch(() => '');
  return base.trim() || undefined;
}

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
  const fields = base
    ? await gitFields(repository, 'diff', ['--name-status', '--no-renames', '--relative', '-z', base, '--', ...only])
    : [];
  for (let at = 0; at + 1 < fields.length; at += 2) {
    paths.push([fields[at + 1] ?? '', fields[at] === 'A' ? 'added' : fields[at] === 'D' ? 'deleted' : 'modified']);
  }
  return paths;
}

/** A file as a commit has it; undefined for one that we never open. */
export async function readCommitted(
  project: Project,
  repository: Repository,
  commit: string,
  path: string,
): Promise<string | undefined> {
  if (!mayOpen(project, join(repository.root, path))) return undefined;
  return decodeText(Buffer.from(await runGit(repository.root, 'cat-file', ['blob', `${commit}:./${path}`])));
}

/** Many files of a commit, each ending in a line break. Starting git for each would cost more than parsing them. */
export async function readAllCommitted(
  project: Project,
  repository: Repository,
  commit: string,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const allowed = paths.filter((path) => mayOpen(project, join(repository.root, path)));
  const everyLine = ['-azF', '--no-line-number', '--no-column', '--no-full-name', '--no-color', '-e', '', commit, '--'];
  const texts = new Map<string, string>();
  for (let at = 0; at < allowed.length; at += PATHS_PER_COMMAND) {
    const output = await runGit(repository.root, 'grep', [...everyLine, ...allowed.slice(at, at + PATHS_PER_COMMAND)]);
    for (const [, path = '', line = ''] of output.matchAll(/[^:]*:([^\0]*)\0([^\n]*\n)/gy))
      texts.set(path, (texts.get(path) ?? '') + line);
  }
  return new Map(
    [...texts].flatMap(([path, raw]) => {
      const text = decodeText(Buffer.from(raw));
      return text === undefined ? [] : [[path, text]];
    }),
  );
}
