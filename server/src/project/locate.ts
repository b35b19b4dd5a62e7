import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../model/errors';
import type { Project } from '../model/project';
import { ancestorsOf, pathWithin, readTextIfPresent, realPath, statIfPresent } from '../platform/files';
import { findCheckout, findGitFolders } from '../platform/git';
import { findConfigFile, loadConfig, withDefaults } from './config';
import { readRegistry, type Registry } from './registry';
import { childFolders, findRepositories, holdsPackage } from './repositories';

export interface LocateOptions {
  /** An editor's open folders. Those outside the project become repositories of it, unless it names its own. */
  workspaceFolders?: string[];
  /** Takes a mistake in the configuration, which is otherwise thrown. The project then has no repositories. */
  onConfigError?: (error: UserError) => void;
}

/** The project that a folder, or a file, belongs to. It starts no process and writes nothing. */
export async function locateProject(folder: string, options: LocateOptions = {}): Promise<Project> {
  const path = realPath(folder);
  const stats = statIfPresent(path);
  if (!stats) throw new UserError('not-found', `${path} does not exist.`, 'Name a folder inside the project.');
  const start = stats.isDirectory() ? path : dirname(path);
  const registry = readRegistry();
  const open = (root: string): Promise<Project> =>
    openAt(root, options.workspaceFolders ?? registry.get(root)?.workspaceFolders ?? []).catch((error: unknown) => {
      if (!options.onConfigError || !(error instanceof UserError) || error.code !== 'configuration') throw error;
      options.onConfigError(error);
      return { name: basename(root), root, config: withDefaults({}), repositories: [] };
    });

  const checkoutTop = findCheckout(start)?.top;
  const isRoot = (candidate: string): boolean => registry.has(candidate) || findConfigFile(candidate) !== undefined;
  const inReach = ancestorsOf(start).filter((above) => !checkoutTop || pathWithin(checkoutTop, above) !== undefined);
  const marked = inReach.find(isRoot);
  if (marked) return open(marked);

  // The folder may be in a repository of a larger project, above it or beside it.
  const above = checkoutTop ? ancestorsOf(checkoutTop).slice(1).filter(isRoot) : [];
  const holdsStart = (root: string): boolean => pathWithin(root, start) !== undefined && inReach.includes(root);
  for (const candidate of new Set([...above, ...projectsNaming(registry, holdsStart)])) {
    if (!statIfPresent(candidate) || isOtherWorktree(checkoutTop, candidate)) continue;
    const project = await open(candidate);
    if (project.repositories.length === 0 || project.repositories.some(({ root }) => holdsStart(root))) return project;
  }
  return open(checkoutTop ?? rootWithoutGit(start));
}

async function openAt(root: string, workspaceFolders: readonly string[]): Promise<Project> {
  const loaded = await loadConfig(root);
  const checkout = findCheckout(root);
  // A worktree goes by the name of its main checkout.
  const named = checkout?.inner === '' && basename(checkout.commonDir) === '.git' ? dirname(checkout.commonDir) : root;
  return {
    name: loaded.config.name ?? (basename(named) || named),
    root,
    config: loaded.config,
    repositories: findRepositories(root, loaded, workspaceFolders),
  };
}

function projectsNaming(registry: Registry, test: (repositoryRoot: string) => boolean): string[] {
  return [...registry].filter(([, entry]) => entry.repositories.some(test)).map(([root]) => root);
}

/** A nested worktree owes nothing to the checkout around it, not even a sound configuration. */
function isOtherWorktree(top: string | undefined, candidate: string): boolean {
  return top !== undefined && findGitFolders(top)?.commonDir === findCheckout(candidate)?.commonDir;
}

/** A folder of repositories; else the workspace, or failing that the package, around `start`; else `start` itself. */
function rootWithoutGit(start: string): string {
  if (childFolders(start).some((child) => findGitFolders(child))) return start;
  // A stray manifest in the home or temporary folder makes no project of it.
  const shared = [realPath(homedir()), realPath(tmpdir())].flatMap(ancestorsOf);
  const packages = ancestorsOf(start).filter((folder) => !shared.includes(folder) && holdsPackage(folder));
  return packages.find(declaresWorkspaces) ?? packages[0] ?? start;
}

function declaresWorkspaces(folder: string): boolean {
  const manifest = join(folder, 'package.json');
  const isPlainFile = statIfPresent(manifest, { followLinks: false })?.isFile();
  if (isPlainFile && /"workspaces"\s*:/.test(readTextIfPresent(manifest) ?? '')) return true;
  return ['pnpm-workspace.yaml', 'nx.json', 'lerna.json'].some((name) => statIfPresent(join(folder, name)));
}

/** No project lies there, though a command may well be started there. */
export function isHomeOrAbove(folder: string): boolean {
  return ancestorsOf(realPath(homedir())).includes(folder);
}
