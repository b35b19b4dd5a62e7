import type { Commit, GitState, Repository } from '../model/project';
import { readHead, runGit } from '../platform/git';
import { redactSecrets } from '../text/redact';

const RECENT_COMMITS = 10;
/** In order of preference, where several are equally near. */
const USUAL_BASES = ['main', 'master', 'trunk', 'develop', 'development', 'dev'];

/** Undefined for a folder without git. Throws a `UserError` if git is missing or refuses the repository. */
export async function readGitState({ root, isGit }: Repository): Promise<GitState | undefined> {
  if (!isGit) return undefined;
  const status = await runGit(root, 'status', [
    '--porcelain=v2',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '--',
    '.',
  ]);
  const head = /^# branch\.oid ([a-f0-9]+)$/m.exec(status)?.[1];
  const branch = /^# branch\.head (?!\(detached\)$)(.+)$/m.exec(status)?.[1];
  const [recentCommits, baseBranch] = head
    ? await Promise.all([readCommits(root), findBaseBranch(root, branch)])
    : [[]];
  return {
    ...(branch && { branch }),
    ...(head && { head }),
    dirty: /^[^#\n]/m.test(status),
    recentCommits,
    ...(baseBranch && { baseBranch }),
  };
}

/** Why the repository's branch breaks its `branch_policy`, if it does. It starts no process. */
export function branchPolicyWarning({ id, root, isGit, branchPolicy }: Repository): string | undefined {
  const head = branchPolicy && isGit ? readHead(root) : undefined;
  if (!head || head.branch === 'dev') return undefined;
  return `${id} is on ${head.branch ? `the branch ${head.branch}` : 'a detached head'}, but its policy is dev-only. Switch it to dev.`;
}

async function readCommits(root: string): Promise<Commit[]> {
  const log = await runGit(root, 'log', [
    `--max-count=${RECENT_COMMITS}`,
    '--format=%H %cI %s',
    '--encoding=UTF-8',
    'HEAD',
    '--',
  ]);
  return [...log.matchAll(/^([a-f0-9]{40,}) (\S+) ?(.*)$/gm)].map(([, hash = '', date = '', subject = '']) => ({
    hash,
    date,
    subject: redactSecrets(subject),
  }));
}

/** Of the remote's default branch and the usual ones, that from which the head has moved least. */
async function findBaseBranch(root: string, branch: string | undefined): Promise<string | undefined> {
  const listed = await runGit(root, 'for-each-ref', [
    '--format=%(refname) %(symref)',
    'refs/heads',
    'refs/remotes/origin',
  ]);
  const refs = new Set(listed.split('\n').map((line) => line.split(' ')[0]));
  const remoteDefault = /^refs\/remotes\/origin\/HEAD refs\/remotes\/origin\/(.+)$/m.exec(listed)?.[1];
  const candidates = [...new Set([remoteDefault ?? [], USUAL_BASES].flat())].flatMap((name) => {
    const ref = [`refs/heads/${name}`, `refs/remotes/origin/${name}`].find((option) => refs.has(option));
    return ref ? [{ name, ref }] : [];
  });
  // The default branch is its own base.
  if (candidates.length <= 1 || candidates[0]?.name === branch) return candidates[0]?.name;
  const distances = await Promise.all(
    candidates
      .filter(({ name }) => name !== branch)
      .map(async ({ name, ref }) => ({
        name,
        ahead: Number(await runGit(root, 'rev-list', ['--count', `${ref}..HEAD`, '--'])),
      })),
  );
  return distances.sort((a, b) => a.ahead - b.ahead)[0]?.name;
}
