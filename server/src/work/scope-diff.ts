import { join } from 'node:path';
import type { Bases } from '../changes/bases';
import type { Project } from '../model/project';
import { pathWithin } from '../platform/files';
import { changedPaths } from '../project/git-changes';
import { checkPath, type ScopeVerdict } from './scope';

/** Holds what git says has changed against the scope. Our own shared records are no edits of the task. */
export async function checkDiff(project: Project, scope: readonly string[], bases: Bases): Promise<ScopeVerdict[]> {
  const verdicts: ScopeVerdict[] = [];
  const { share } = project.config;
  for (const [repository, base] of bases) {
    for (const [path] of await changedPaths(repository, base)) {
      const absolute = join(repository.root, path);
      const isOurs = share !== undefined && pathWithin(join(project.root, share), absolute) !== undefined;
      if (!isOurs && !path.endsWith('/'))
        verdicts.push({ ...checkPath(project, scope, absolute, project.root), repo: repository.id, path });
    }
  }
  return verdicts;
}
