import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ancestorsOf, pathWithin, readTextIfPresent, realPath, statIfPresent } from './files';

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

/** The branch and commit, read from files alone. Undefined without git, and where refs are kept in a reftable. */
export function readHead(root: string): Head | undefined {
  const folders = findCheckout(root);
  const head = folders && readTextIfPresent(join(folders.gitDir, 'HEAD'))?.trim();
  if (!folders || !head) return undefined;
  if (OBJECT_ID.test(head)) return { commit: head };
  const branch = /^ref: refs\/heads\/(.+)$/.exec(head)?.[1];
  if (!branch || branch === '.invalid' || branch.includes('..')) return undefined;
  const commit = readRef(folders.commonDir, `refs/heads/${branch}`);
  return commit ? { branch, commit } : { branch };
}

function readRef(commonDir: string, ref: string): string | undefined {
  const loose = readTextIfPresent(join(commonDir, ref))?.trim();
  if (loose && OBJECT_ID.test(loose)) return loose;
  const packed = readTextIfPresent(join(commonDir, 'packed-refs')) ?? '';
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? undefined : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
}
