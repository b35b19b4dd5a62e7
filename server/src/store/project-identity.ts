import { basename, dirname, join } from 'node:path';
import type { Project } from '../model/project';
import { listIfPresent, readTextIfPresent, statIfPresent } from '../platform/files';
import { findCheckout, readHead, runGit } from '../platform/git';
import { shallowCommits } from '../platform/git-files';
import { parseJsonObject, refuseNewerFormat } from '../platform/state-format';
import { stateHome } from '../project/registry';

/** `identity.json` in a project's records folder: what ties the records to their code, even without `projects.json`. */
export interface Identity {
  /** The main checkout's folder. */
  anchor: string;
  /** What a move keeps: the folder's own mark, and each repository's first commit. */
  marks: string[];
  /** When a repository with another history was found in its place. What was active before is not. */
  replacedAt?: string;
}

export const IDENTITY_FILE = 'identity.json';
/** Parts a git folder that has no checkout around it from the project's place in its worktrees. */
const INSIDE = '#/';

/** The same for all worktrees of a project. */
export function anchorOf(root: string): { anchor: string; isMainCheckout: boolean } {
  const checkout = findCheckout(root);
  if (!checkout) return { anchor: root, isMainCheckout: true };
  const { gitDir, commonDir, inner } = checkout;
  const anchor = basename(commonDir) === '.git' ? join(dirname(commonDir), inner) : commonDir + INSIDE + inner;
  return { anchor, isMainCheckout: gitDir === commonDir };
}

export function recordsDirOf(projectId: string): string {
  return join(stateHome(), 'projects', projectId);
}

/** Every project's identity, by its id. */
export function readIdentities(): Map<string, Identity> {
  const identities = new Map<string, Identity>();
  for (const projectId of listIfPresent(join(stateHome(), 'projects'))) {
    const identity = readIdentity(projectId);
    if (identity) identities.set(projectId, identity);
  }
  return identities;
}

export function readIdentity(projectId: string): Identity | undefined {
  const text = readTextIfPresent(join(recordsDirOf(projectId), IDENTITY_FILE));
  const { anchor, marks, replacedAt } = parseJsonObject(text) ?? {};
  if (typeof anchor !== 'string' || !Array.isArray(marks)) return undefined;
  return { anchor, marks: marks.map(String), ...(typeof replacedAt === 'string' && { replacedAt }) };
}

/** The identity with today's marks. A shallow clone's first commit says nothing of its history. */
export function withMarks(earlier: Identity | undefined, anchor: string, marks: string[]): Identity {
  const hasCommit = (all: string[]): boolean => all.some((mark) => mark.startsWith('commit:'));
  const isUnrelated =
    earlier !== undefined &&
    [earlier.marks, marks].every(hasCommit) &&
    !marks.some((mark) => earlier.marks.includes(mark)) &&
    shallowCommits(anchor).length === 0;
  return { anchor, marks, replacedAt: isUnrelated ? new Date().toISOString() : earlier?.replacedAt };
}

/** Whether the folder is another one than that which the marks were taken from. */
export function isNewFolder(projectId: string, anchor: string): boolean {
  const marks = readIdentity(projectId)?.marks ?? [];
  return folderMarks(anchor).some((mark) => !marks.includes(mark));
}

export function refuseNewerIdentity(projectId: string): void {
  const path = join(recordsDirOf(projectId), IDENTITY_FILE);
  refuseNewerFormat(parseJsonObject(readTextIfPresent(path)), path);
}

/** The id of the project that has this anchor, or of one whose folder is gone and that this one evidently is. */
export async function recognize(project: Project, anchor: string): Promise<string | undefined> {
  const identities = [...readIdentities()];
  const same = identities.find(([, identity]) => identity.anchor === anchor);
  if (same) return same[0];
  const gone = identities.filter(([, identity]) => !statIfPresent(identity.anchor.split(INSIDE)[0] ?? ''));
  if (gone.length === 0) return undefined;
  for (const mark of await marksOf(project, anchor)) {
    const moved = gone.find(([, identity]) => identity.marks.includes(mark));
    if (moved) return moved[0];
  }
  return undefined;
}

export function folderMarks(anchor: string): string[] {
  const folder = statIfPresent(anchor);
  // Inode numbers are reused, so one counts only together with its birth time.
  return folder?.birthtimeMs ? [`folder:${folder.ino}:${folder.birthtimeMs}`] : [];
}

/** The most telling first. Finding a first commit takes git as long as the history is. */
export async function marksOf(project: Project, anchor: string): Promise<string[]> {
  const marks = folderMarks(anchor);
  for (const { id, root, isGit, fromWorkspace } of project.repositories) {
    const isOwn = !fromWorkspace && (root === project.root || !findCheckout(project.root));
    const head = readHead(root);
    if (!isGit || !isOwn || (head && !head.commit)) continue;
    // Without a working git the folder's mark has to do.
    const commit = await runGit(root, 'rev-list', ['--max-parents=0', '--first-parent', 'HEAD', '--']).catch(() => '');
    const place = root === project.root ? (findCheckout(root)?.inner ?? '') : `/${id}`;
    if (commit.trim()) marks.push(`commit:${commit.trim()}:${place}`);
  }
  return marks;
}
