import { dirname, isAbsolute, join } from 'node:path';
import type { Project } from '../model/project';
import { listIfPresent, pathWithin, readTextIfPresent, realPath } from '../platform/files';
import { findCheckout } from '../platform/git-files';
import { anchorOf } from '../store/project-identity';

/** Where agents put the worktrees that they make, and delete when they are done. */
const AGENT_WORKTREE = /^(?:\.claude\/worktrees|\.worktrees)\/[^/]+\//;

/** Tells which folders and files are a project's, in any of its worktrees. */
export class ProjectPlaces {
  /** Every checkout of every repository, innermost first. The project's root has no `repo` unless it is one. */
  private readonly checkouts: { repo?: string; root: string; commonDir?: string }[];
  private readonly held = new Map<string, boolean>();

  constructor({ root, repositories }: Project) {
    this.checkouts = [...repositories, { id: undefined, root }]
      .flatMap(({ id: repo, root }) => {
        const checkout = findCheckout(root);
        const linked = checkout ? worktreesOf(checkout.commonDir).map((top) => join(top, checkout.inner)) : [];
        const roots = new Set([root, anchorOf(root).anchor, ...linked]);
        return [...roots].map((it) => ({ repo, root: it, commonDir: checkout?.commonDir }));
      })
      .sort((a, b) => b.root.length - a.root.length);
  }

  get roots(): string[] {
    return this.checkouts.map(({ root }) => root);
  }

  /** Another repository that merely lies inside the project's folder is not the project. */
  holds(folder: string): boolean {
    if (!this.held.has(folder)) {
      const real = isAbsolute(folder) ? realPath(folder) : undefined;
      const around = real && this.checkouts.find(({ root }) => pathWithin(root, real) !== undefined);
      const git = real && findCheckout(real)?.commonDir;
      this.held.set(folder, !!around && (!git || git === around.commonDir));
    }
    return this.held.get(folder)!;
  }

  fileAt(absolute: string): { repo: string; path: string } | undefined {
    for (const { repo, root } of this.checkouts) {
      const path = repo && pathWithin(root, absolute);
      if (repo && path) return { repo, path: path.replace(AGENT_WORKTREE, '') };
    }
    return undefined;
  }
}

function worktreesOf(commonDir: string): string[] {
  return listIfPresent(join(commonDir, 'worktrees')).flatMap((name) => {
    const dotGit = readTextIfPresent(join(commonDir, 'worktrees', name, 'gitdir'))?.trim();
    return dotGit ? [realPath(dirname(isAbsolute(dotGit) ? dotGit : join(commonDir, 'worktrees', name, dotGit)))] : [];
  });
}
