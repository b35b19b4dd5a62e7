import { UserError } from '../model/errors';
import type { Project, Repository } from '../model/project';
import { runGit } from '../platform/git';
import { baseOf } from '../project/git-changes';

/** For each git repository, the commit to compare with; none before its first commit. */
export type Bases = Map<Repository, string | undefined>;

/** Where each repository branched from `ref`, or its head if it has no such ref. `heads` stand in for `HEAD`. */
export async function basesOf(project: Project, ref: string, heads?: Bases): Promise<Bases> {
  const commits = await commitsNamed(project, ref);
  const bases: Bases = new Map();
  for (const [repository, commit] of commits) {
    const head = heads?.get(repository) ?? 'HEAD';
    const base = commit && (await baseOf(repository, commit, head));
    if (commit && !base) throw await noCommonCommit(repository, ref);
    bases.set(repository, base);
  }
  return bases;
}

/** The commit that `ref` names in each git repository, or its head if it has no such ref. */
export async function commitsNamed(project: Project, ref: string): Promise<Bases> {
  const repositories = project.repositories.filter(({ isGit }) => isGit);
  if (repositories.length === 0)
    throw new UserError(
      'not-found',
      'The project has no git repository to compare with.',
      'Run git init and commit, or name a target instead.',
    );
  // A clone for CI has the base branch only as the remote's.
  const found = await Promise.all(
    repositories.map(async (it) => (await commitOf(it, ref)) ?? commitOf(it, `origin/${ref}`)),
  );
  if (ref !== 'HEAD' && found.every((commit) => commit === undefined)) {
    const branch = ref.replace(/^origin\//, '');
    const isBranch = /^\w[\w./-]*$/.test(branch) && !/^[0-9a-f]{7,}$|^HEAD/.test(branch);
    const fetch = `git fetch --unshallow origin${isBranch ? ` +refs/heads/${branch}:refs/remotes/origin/${branch}` : ''}`;
    const areShallow = await Promise.all(repositories.map(isShallow));
    const remedy = areShallow.includes(true)
      ? `This is a shallow clone: run \`${fetch}\` first.`
      : 'Give a branch, tag or commit that exists.';
    throw new UserError('not-found', `No repository of the project has a commit "${ref}".`, remedy);
  }
  const commits: Bases = new Map();
  for (const [at, repository] of repositories.entries())
    commits.set(repository, found[at] ?? (await commitOf(repository, 'HEAD')));
  return commits;
}

async function commitOf({ root }: Repository, ref: string): Promise<string | undefined> {
  // Git fails alike for an unknown ref and for a repository with no commit yet.
  const commit = await runGit(root, 'rev-parse', ['--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]).catch(
    () => '',
  );
  return commit.trim() || undefined;
}

async function isShallow({ root }: Repository): Promise<boolean> {
  return (await runGit(root, 'rev-parse', ['--is-shallow-repository'])).trim() === 'true';
}

async function noCommonCommit(repository: Repository, ref: string): Promise<UserError> {
  const remedy = (await isShallow(repository))
    ? 'This is a shallow clone: run `git fetch --unshallow origin` first.'
    : 'Give a branch or a commit that this one descends from.';
  return new UserError('not-found', `In ${repository.id}, no commit is known where the change left "${ref}".`, remedy);
}
