import type { Repository } from '../model/project';
import { readHead, runGit } from '../platform/git';
import { baseOf } from '../project/git-changes';

const MAX_REFLOG = 200;

/**
 * The commit after which all is the work that began at `start`. Commits that a rebase, a pull or a merge of the default
 * branch has brought since are other people's.
 */
export async function baseOfWork(repository: Repository, start: string): Promise<string | undefined> {
  const shared = await baseOf(repository, start);
  if (!shared) return undefined;
  const isAncestor = async (older: string, newer: string): Promise<boolean> =>
    (await baseOf(repository, older, newer)) === older;
  for (const { commit, tipBefore } of await arrivalsSince(repository, start)) {
    // A rebase onto the branch's own commit only tidies it.
    if ((await isAncestor(commit, tipBefore)) || !(await isAncestor(commit, 'HEAD'))) continue;
    if (await isAncestor(shared, commit)) return pastReplays(repository, commit, start);
  }
  return shared;
}

/** What the branch has taken in since it stood at `start`, the latest first. */
async function arrivalsSince({ root }: Repository, start: string): Promise<{ commit: string; tipBefore: string }[]> {
  const branch = readHead(root)?.branch;
  if (!branch) return [];
  const args = ['--walk-reflogs', `-${MAX_REFLOG}`, '--format=%H%x09%P%x09%gs', `refs/heads/${branch}`, '--'];
  const entries = (await runGit(root, 'log', args)).split('\n').map((line) => line.split('\t'));
  const end = entries.findIndex(([tip]) => tip === start);
  return entries.slice(0, end < 0 ? undefined : end).flatMap(([tip, parents = '', action = ''], at) => {
    const isUpdate = /^(pull\b|merge (\S+\/)?(main|master|trunk|develop|dev):)/.test(action);
    const merged = action.endsWith('Fast-forward') ? tip : parents.split(' ')[1];
    const commit = / onto (\w{40,})$/.exec(action)?.[1] ?? (isUpdate ? merged : undefined);
    const tipBefore = entries[at + 1]?.[0];
    return commit && tipBefore ? { commit, tipBefore } : [];
  });
}

/** A rebase also makes copies of the branch's commits from before the work began. They keep their date and subject. */
async function pastReplays({ root }: Repository, onto: string, start: string): Promise<string> {
  const commitsUpTo = async (tip: string): Promise<string[][]> => {
    const log = await runGit(root, 'log', [
      '--reverse',
      '--first-parent',
      '--format=%H%x09%at %s',
      `${onto}..${tip}`,
      '--',
    ]);
    return log
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split('\t'));
  };
  const earlier = (await commitsUpTo(start)).map(([, written]) => written);
  let base = onto;
  for (const [commit = '', written] of await commitsUpTo('HEAD')) {
    const at = earlier.indexOf(written);
    if (at < 0) break;
    earlier.splice(0, at + 1);
    base = commit;
  }
  return base;
}
