import { basename, join, relative } from 'node:path';
import type { StateLocation } from '../model/project';
import type { Task } from '../model/work';
import { statIfPresent } from '../platform/files';
import { findCheckout, type GitCheckout } from '../platform/git-files';
import { readIdentity } from '../store/project-identity';

/** Tells which tasks belong to one checkout. A path alone does not: worktrees move, and paths are used again. */
export class TaskPlace {
  /** What a task that is active here says of its place. */
  readonly marks: Pick<Task, 'checkout' | 'worktree'>;
  private readonly git: GitCheckout | undefined;
  private readonly replacedAt: string;

  constructor({ projectId, recordsDir, stateDir, isMainCheckout }: StateLocation, root: string) {
    this.git = findCheckout(root);
    this.replacedAt = readIdentity(projectId)?.replacedAt ?? '';
    this.marks = {
      checkout: relative(recordsDir, stateDir).replaceAll('\\', '/'),
      worktree: this.git && !isMainCheckout ? markOf(this.git.gitDir) : undefined,
    };
  }

  holds({ checkout, worktree }: Task): boolean {
    return worktree === undefined ? checkout === this.marks.checkout : worktree === this.marks.worktree;
  }

  /** Whether the checkout that a task was active in is no more. */
  hasLost({ worktree, updatedAt }: Task): boolean {
    if (updatedAt < this.replacedAt) return true;
    if (worktree === undefined || !this.git) return false;
    const name = worktree.slice(0, worktree.lastIndexOf(':'));
    return markOf(join(this.git.commonDir, 'worktrees', name)) !== worktree;
  }
}

/** Git writes `commondir` once, as it adds a worktree. */
function markOf(gitDir: string): string {
  return `${basename(gitDir)}:${statIfPresent(join(gitDir, 'commondir'))?.mtimeMs}`;
}
