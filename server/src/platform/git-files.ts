import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ancestorsOf, pathWithin, readTextIfPresent, realPath, statIfPresent } from './files';
import { askGitNow } from './git-environment';

export interface GitFolders {
  /** This checkout's own: its `HEAD` and its index. */
  gitDir: string;
  /** Shared by all worktrees; the same as `gitDir` in the main checkout. */
  commonDir: string;
}

export interface GitCheckout extends GitFolders {
  top: string;
  /** The folder that was asked about, relative to `top`. */
  inner: string;
}

export interface Head {
  /** Absent on a detached head. */
  branch?: string;
  /** Absent before the first commit. */
  commit?: string;
}

const OBJECT_ID = /^[a-f0-9]{40,64}$/;
const REFTABLE_STUB = 'ref: refs/heads/.invalid';
const reftableHeads = new Map<string, { tables: string; head: Head }>();

/** Undefined unless `root` is the top of a git checkout. Starts no process. */
export function findGitFolders(root: string): GitFolders | undefined {
  const dotGit = join(root, '.git');
  const stats = statIfPresent(dotGit);
  const target = stats?.isDirectory() ? dotGit : stats && /^gitdir: (.+)/.exec(readTextIfPresent(dotGit) ?? '')?.[1];
  if (!target) return undefined;
  const gitDir = realPath(resolve(root, target));
  if (!statIfPresent(join(gitDir, 'HEAD'))) return undefined;
  const common = readTextIfPresent(join(gitDir, 'commondir'))?.trim();
  return { gitDir, commonDir: common ? realPath(resolve(gitDir, common)) : gitDir };
}

/** The checkout that a folder lies in. A home folder kept in git does not claim the projects below it. */
export function findCheckout(folder: string): GitCheckout | undefined {
  for (const top of ancestorsOf(resolve(folder))) {
    const folders = findGitFolders(top);
    if (!folders) continue;
    const inner = pathWithin(top, folder) ?? '';
    return inner !== '' && top === realPath(homedir()) ? undefined : { ...folders, top, inner };
  }
  return undefined;
}

/** The branch and commit; undefined without git. It starts no process, unless refs are kept in a reftable. */
export function readHead(root: string): Head | undefined {
  const folders = findCheckout(root);
  const text = folders && readTextIfPresent(join(folders.gitDir, 'HEAD'))?.trim();
  if (!folders || !text) return undefined;
  const head = text === REFTABLE_STUB ? headOfReftable(folders) : headOfFile(folders, text);
  if (!head || head.branch) return head;
  const rebased = rebasedBranch(folders);
  return rebased ? { branch: rebased, ...head } : head;
}

/** The commits of a shallow clone whose parents it lacks. */
export function shallowCommits(root: string): string[] {
  const folders = findCheckout(root);
  return (folders && readTextIfPresent(join(folders.commonDir, 'shallow'))?.match(/\w+/g)) ?? [];
}

function headOfFile({ commonDir }: GitFolders, text: string): Head | undefined {
  if (OBJECT_ID.test(text)) return { commit: text };
  const branch = branchOf(text.replace(/^ref: /, ''));
  if (!branch || branch.includes('..')) return undefined;
  const commit = readRef(commonDir, `refs/heads/${branch}`);
  return commit ? { branch, commit } : { branch };
}

function headOfReftable({ top, gitDir, commonDir }: GitCheckout): Head | undefined {
  // Every change of a ref rewrites one of these lists.
  const tables = [gitDir, commonDir].map((folder) => readTextIfPresent(join(folder, 'reftable', 'tables.list'))).join();
  const known = reftableHeads.get(gitDir);
  if (known?.tables === tables) return known.head;
  const branch = branchOf(askGitNow(top, ['symbolic-ref', '--quiet', 'HEAD']));
  const commit = askGitNow(top, ['rev-parse', '--verify', '--quiet', 'HEAD']);
  if (!branch && !commit) return undefined;
  const head = { ...(branch && { branch }), ...(commit && { commit }) };
  reftableHeads.set(gitDir, { tables, head });
  return head;
}

/** A rebase detaches the head, while the work is still that of a branch. */
function rebasedBranch({ gitDir }: GitFolders): string | undefined {
  const names = ['rebase-merge', 'rebase-apply'].map((folder) => readTextIfPresent(join(gitDir, folder, 'head-name')));
  return branchOf(names.find(Boolean)?.trim());
}

function branchOf(ref: string | undefined): string | undefined {
  return /^refs\/heads\/(.+)$/.exec(ref ?? '')?.[1];
}

function readRef(commonDir: string, ref: string): string | undefined {
  const loose = readTextIfPresent(join(commonDir, ref))?.trim();
  if (loose && OBJECT_ID.test(loose)) return loose;
  const packed = readTextIfPresent(join(commonDir, 'packed-refs')) ?? '';
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? undefined : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
}
