import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { writeFileAtomic } from '../platform/atomic-file';
import { readTextIfPresent } from '../platform/files';
import { formatStateFile, isJsonObject, parseJsonObject, refuseNewerFormat } from '../platform/state-format';

/** What `projects.json` holds for one checkout. */
export interface CheckoutEntry {
  projectId: string;
  stateDir: string;
  recordsDir: string;
  /** The main checkout's folder, which all worktrees of the project have in common. */
  anchor: string;
  /** Their folders, so that the project is found from inside one that lies outside its root. */
  repositories: string[];
  /** Those that an editor's workspace added, so that the command line sees the same project. */
  workspaceFolders: string[];
}

/** By the checkout's folder. */
export type Registry = Map<string, CheckoutEntry>;

/** The folder that holds every project's state. */
export function stateHome(): string {
  const chosen = process.env.AI_CONTEXT_HOME?.trim();
  // Agents' settings pass variables without a shell, which would have expanded the tilde.
  return chosen ? resolve(chosen.replace(/^~(?=$|[\\/])/, () => homedir())) : defaultStateHome();
}

export function defaultStateHome(): string {
  return join(homedir(), '.ai-engineer');
}

/** A damaged file reads as empty: each checkout then finds its records by their identity, and registers again. */
export function readRegistry(): Registry {
  const file = parseJsonObject(readTextIfPresent(registryPath()));
  refuseNewerFormat(file, registryPath());
  const entries = isJsonObject(file?.checkouts) ? Object.entries(file.checkouts) : [];
  return new Map(entries.filter((pair): pair is [string, CheckoutEntry] => isEntry(pair[1])));
}

/** The caller holds the lock on `stateHome()`. */
export function writeRegistry(registry: Registry): void {
  writeFileAtomic(registryPath(), formatStateFile({ checkouts: Object.fromEntries(registry) }));
}

function registryPath(): string {
  return join(stateHome(), 'projects.json');
}

function isEntry(value: unknown): value is CheckoutEntry {
  if (!isJsonObject(value)) return false;
  const isText = (field: unknown): boolean => typeof field === 'string';
  return (
    [value.projectId, value.stateDir, value.recordsDir, value.anchor].every(isText) &&
    /^[\w-]+$/.test(String(value.projectId)) &&
    [value.repositories, value.workspaceFolders].every((list) => Array.isArray(list) && list.every(isText))
  );
}
