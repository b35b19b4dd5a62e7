import { join } from 'node:path';
import type { Bases } from '../changes/bases';
import type { Project, Repository } from '../model/project';
import { pathWithin } from '../platform/files';
import { changedPaths, gitFields, WITH_SUBMODULES } from '../project/git-changes';
import { checkPath, type ScopeVerdict } from './scope';

/** Holds what git says has changed against the scope. Our own shared records are no edits of the task. */
export async function checkDiff(
  project: Project,
  scope: readonly string[],
  bases: Bases,
  heads?: Bases,
): Promise<ScopeVerdict[]> {
  const verdicts: ScopeVerdict[] = [];
  const { share } = project.config;
  for (const [repository, base] of bases) {
    for (const path of await pathsBetween(repository, base, heads?.get(repository))) {
      const absolute = join(repository.root, path);
      const isOurs = share !== undefined && pathWithin(join(project.root, share), absolute) !== undefined;
      // A submodule that is one of the project's repositories is judged by its own files.
      const isRepository = project.repositories.some(({ root }) => root === absolute);
      if (!isOurs && !isRepository && !path.endsWith('/'))
        verdicts.push({ ...checkPath(project, scope, absolute, project.root), repo: repository.id, path });
    }
  }
  return verdicts;
}

/** Without `head`, up to the work tree. */
async function pathsBetween(
  repository: Repository,
  base: string | undefined,
  head: string | undefined,
): Promise<string[]> {
  if (base && head)
    return gitFields(repository, 'diff', [
      '--name-only',
      WITH_SUBMODULES,
      '--no-renames',
      '--relative',
      '-z',
      base,
      head,
      '--',
    ]);
  return (await changedPaths(repository, base)).map(([path]) => path);
}
