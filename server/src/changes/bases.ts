import { UserError } from '../model/errors';
import type { Project, Repository } from '../model/project';
import { baseOf } from '../project/git-changes';

/** For each git repository, the commit to compare with; none before its first commit. */
export type Bases = Map<Repository, string | undefined>;

/** Where each repository branched from `ref`, or its head if it has no such ref. */
export async function basesOf(project: Project, ref: string): Promise<Bases> {
  const repositories = project.repositories.filter(({ isGit }) => isGit);
  const found = await Promise.all(repositories.map((repository) => baseOf(repository, ref)));
  if (repositories.length === 0) {
    throw new UserError(
      'not-found',
      'The project has no git repository to compare with.',
      'Name paths or a target instead.',
    );
  }
  if (ref !== 'HEAD' && found.every((base) => base === undefined)) {
    throw new UserError(
      'not-found',
      `No repository of the project has a commit "${ref}".`,
      'Give a branch, tag or commit that exists.',
    );
  }
  const bases: Bases = new Map();
  for (const [at, repository] of repositories.entries())
    bases.set(repository, found[at] ?? (await baseOf(repository, 'HEAD')));
  return bases;
}
