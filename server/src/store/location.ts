import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { KNOWLEDGE_CATEGORIES } from '../model/knowledge';
import type { Project, StateLocation } from '../model/project';
import { makePrivateFolder, removeQuietly, writeFileAtomic } from '../platform/atomic-file';
import { isWritable, statIfPresent } from '../platform/files';
import { withLock } from '../platform/lock';
import { formatStateFile, STATE_FORMAT } from '../platform/state-format';
import { type CheckoutEntry, readRegistry, stateHome, writeRegistry } from '../project/registry';
import { hashOf } from '../text/hash';
import { appendHistory } from './history';
import {
  anchorOf,
  folderMarks,
  type Identity,
  IDENTITY_FILE,
  isNewFolder,
  marksOf,
  readIdentities,
  readIdentity,
  recognize,
  recordsDirOf,
  refuseNewerIdentity,
  withMarks,
} from './project-identity';

const RECORD_FOLDERS = [
  ...KNOWLEDGE_CATEGORIES.map((category) => `knowledge/${category}`),
  'decisions',
  'tasks/active',
  'tasks/completed',
  'history',
];
const INDEX_FOLDERS = ['metadata', 'indexes', 'relationships'];

/**
 * Undefined, with nothing written, until the project is initialized.
 * A new worktree registers itself here, and a moved project adopts its records.
 */
export async function findState(project: Project): Promise<StateLocation | undefined> {
  const entry = readRegistry().get(project.root);
  if (entry && statIfPresent(entry.stateDir) && isDeepStrictEqual(entry, entryFor(project, entry.projectId))) {
    if (!isNewFolder(entry.projectId, entry.anchor) || !isWritable(stateHome())) return locationOf(entry);
  }
  if (!(await existingId(project))) return undefined;
  return withLock(stateHome(), async () => {
    const projectId = await existingId(project);
    return projectId === undefined ? undefined : register(project, projectId);
  });
}

/** Initializes the project's state, or completes what is there. With `marksLater`, the caller owes `recordMarks`. */
export function createState(project: Project, { marksLater = false } = {}): Promise<StateLocation> {
  return withLock(stateHome(), async () =>
    register(project, (await existingId(project)) ?? newId(project), marksLater),
  );
}

/** Notes all that a moved project is recognized by. */
export async function recordMarks(project: Project, { projectId }: StateLocation): Promise<void> {
  const { anchor } = anchorOf(project.root);
  const marks = await marksOf(project, anchor);
  await withLock(stateHome(), () => writeIdentity(projectId, withMarks(readIdentity(projectId), anchor, marks)));
}

function writeIdentity(projectId: string, identity: Identity): void {
  writeFileAtomic(join(recordsDirOf(projectId), IDENTITY_FILE), formatStateFile(identity), { durable: true });
}

async function existingId(project: Project): Promise<string | undefined> {
  const { anchor } = anchorOf(project.root);
  const registered = [...readRegistry().values()].find((entry) => entry.anchor === anchor)?.projectId;
  return registered && statIfPresent(recordsDirOf(registered)) ? registered : recognize(project, anchor);
}

function newId(project: Project): string {
  const { anchor } = anchorOf(project.root);
  const taken = readIdentities();
  const first = folderName(anchor);
  let projectId = first;
  // A project that was moved away from here keeps the id that it got here.
  for (let number = 2; taken.has(projectId); number++) projectId = `${first}-${number}`;
  return projectId;
}

async function register(project: Project, projectId: string, marksLater = false): Promise<StateLocation> {
  refuseNewerIdentity(projectId);
  const entry = entryFor(project, projectId);
  const { anchor, stateDir, recordsDir } = entry;
  const state = locationOf(entry);
  const earlier = readIdentity(projectId);

  const marks = marksLater ? (earlier?.marks ?? folderMarks(anchor)) : await marksOf(project, anchor);
  writeIdentity(projectId, withMarks(earlier, anchor, marks));
  for (const folder of RECORD_FOLDERS) makePrivateFolder(join(recordsDir, folder));
  for (const folder of INDEX_FOLDERS) makePrivateFolder(join(stateDir, folder));
  if (state.isMainCheckout || !statIfPresent(join(recordsDir, 'config.yaml'))) await writeConfig(project, state);

  const registry = readRegistry();
  const isNew = !registry.has(project.root);
  for (const [root, other] of registry) {
    if (other.projectId !== projectId || statIfPresent(root)) continue;
    registry.delete(root);
    if (dirname(other.stateDir) === join(recordsDir, 'worktrees')) removeQuietly(other.stateDir);
  }
  writeRegistry(registry.set(project.root, entry));

  if (earlier && earlier.anchor !== anchor) appendHistory(state, { event: 'moved', from: earlier.anchor, to: anchor });
  else if (isNew && !state.isMainCheckout) appendHistory(state, { event: 'worktree-added', root: project.root });
  return state;
}

/** For people and agents who read the state; nothing reads it back. */
async function writeConfig(project: Project, { projectId, recordsDir }: StateLocation): Promise<void> {
  const { stringify } = await import('yaml');
  const config = {
    formatVersion: STATE_FORMAT,
    project: { id: projectId, name: project.name, root: project.root },
    repositories: project.repositories.map(({ id, root, type, branchPolicy }) => ({
      id,
      path: root,
      type,
      branch_policy: branchPolicy,
    })),
  };
  writeFileAtomic(join(recordsDir, 'config.yaml'), stringify(config, { lineWidth: 0 }));
}

function entryFor(project: Project, projectId: string): CheckoutEntry {
  const { anchor, isMainCheckout } = anchorOf(project.root);
  const recordsDir = recordsDirOf(projectId);
  return {
    projectId,
    stateDir: isMainCheckout ? recordsDir : join(recordsDir, 'worktrees', folderName(project.root)),
    recordsDir,
    anchor,
    repositories: project.repositories.map(({ root }) => root),
    workspaceFolders: project.repositories.filter(({ fromWorkspace }) => fromWorkspace).map(({ root }) => root),
  };
}

function locationOf({ projectId, stateDir, recordsDir }: CheckoutEntry): StateLocation {
  return { projectId, stateDir, recordsDir, isMainCheckout: stateDir === recordsDir };
}

/** Readable, unique to the path, and safe on any file system. */
function folderName(path: string): string {
  const words = basename(path)
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return `${words?.join('-').slice(0, 40) ?? 'project'}-${hashOf(path).slice(0, 8)}`;
}
