import { UserError } from '../model/errors';
import type { Project, Repository } from '../model/project';
import { objectIdFrom } from '../platform/git';
import { readHead, shallowCommits } from '../platform/git-files';
import { baseOf } from '../project/git-changes';

/** For each git repository, the commit to compare with; none before its first commit. */
export type Bases = Map<Repository, string | undefined>;

const DEFAULT_BRANCHES = ['main', 'master', 'trunk'];

/** Where each repository branched from `ref`, or its head if it has no such ref. `heads` stand in for `HEAD`. */
export async function basesOf(project: Project, ref: string, heads?: Bases): Promise<Bases> {
  const commits = await commitsNamed(project, ref);
  const bases: Bases = new Map();
  for (const [repository, commit] of commits) {
    const head = heads?.get(repository) ?? 'HEAD';
    const base = commit && (await baseOf(repository, commit, head));
    if (commit && !base) throw noCommonCommit(repository, ref);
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
  const found = await Promise.all(repositories.map((it) => commitOrRemote(it, ref)));
  if (ref !== 'HEAD' && found.every((commit) => commit === undefined)) {
    const branch = ref.replace(/^origin\//, '');
    const isBranch = /^\w[\w./-]*$/.test(branch) && !/^[0-9a-f]{7,}$|^HEAD/.test(branch);
    const fetch = `git fetch --unshallow origin${isBranch ? ` +refs/heads/${branch}:refs/remotes/origin/${branch}` : ''}`;
    const remedy = repositories.some(isShallow)
      ? `This is a shallow clone: run \`${fetch}\` first.`
      : 'Give a branch, tag or commit that exists.';
    throw new UserError('not-found', `No repository of the project has a commit "${ref}".`, remedy);
  }
  const commits: Bases = new Map();
  for (const [at, repository] of repositories.entries())
    commits.set(repository, found[at] ?? (await standIn(repository, ref)));
  return commits;
}

function commitOf({ root }: Repository, ref: string): Promise<string | undefined> {
  return objectIdFrom(root, 'rev-parse', ['--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
}

/** A clone for CI has the base branch only as the remote's. */
async function commitOrRemote(repository: Repository, ref: string): Promise<string | undefined> {
  return (await commitOf(repository, ref)) ?? commitOf(repository, `origin/${ref}`);
}

/** For a repository that lacks `ref`: what `main` is to one, `master` is to another. Otherwise its head. */
async function standIn(repository: Repository, ref: string): Promise<string | undefined> {
  const [, remote = '', branch = ''] = /^(origin\/)?(.*)$/s.exec(ref) ?? [];
  for (const name of DEFAULT_BRANCHES.includes(branch) ? DEFAULT_BRANCHES : []) {
    const commit = await commitOrRemote(repository, remote + name);
    if (commit) return commit;
  }
  return commitOf(repository, 'HEAD');
}

/** A sentence for each repository in which nothing stands for `ref`, so that its commits were not compared. */
export async function repositoriesWithout(ref: string, bases: Bases): Promise<{ repo: string; message: string }[]> {
  const lacking: { repo: string; message: string }[] = [];
  for (const [repository, base] of ref === 'HEAD' || bases.size === 1 ? [] : bases) {
    if (base !== readHead(repository.root)?.commit || (await commitOrRemote(repository, ref))) continue;
    const message = `${repository.id} has no "${ref}", so only what is not committed there was compared. Fetch or create it there.`;
    lacking.push({ repo: repository.id, message });
  }
  return lacking;
}

function isShallow({ root }: Repository): boolean {
  return shallowCommits(root).length > 0;
}

function noCommonCommit(repository: Repository, ref: string): UserError {
  const remedy = isShallow(repository)
    ? 'This is a shallow clone: run `git fetch --unshallow origin` first.'
    : 'Give a branch or a commit that this one descends from.';
  return new UserError('not-found', `In ${repository.id}, no commit is known where the change left "${ref}".`, remedy);
}
