import fs from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import type { Repository } from '../model/project';
import { listIfPresent, pathWithin, readTextIfPresent, realPath, statIfPresent } from '../platform/files';
import { findCheckout, findGitFolders } from '../platform/git';
import { CONFIG_FILE, type DeclaredRepository, type LoadedConfig, repositoryIdFor, ROOT_REPOSITORY } from './config';
import { matchPatterns } from './exclusions';
import { isOutputFolder, isToolFolder, marksPackage } from './file-kinds';

/** Those that the configuration names; else the root, the repositories one level down, and the workspace's folders. */
export function findRepositories(
  root: string,
  loaded: LoadedConfig,
  workspaceFolders: readonly string[],
): Repository[] {
  if (loaded.repositories.length > 0) return loaded.repositories.map((declared) => resolveDeclared(root, declared));

  const repositories: Repository[] = [];
  const add = (folder: string, extra?: Partial<Repository>): void => {
    if (repositories.some((other) => areCopies(other.root, folder))) return;
    const name = folder === root ? ROOT_REPOSITORY : repositoryIdFor(basename(folder));
    let id = name;
    for (let number = 2; repositories.some((other) => other.id === id); number++) id = `${name}-${number}`;
    repositories.push({ id, root: folder, isGit: findCheckout(folder) !== undefined, ...extra });
  };

  const children = childFolders(root, loaded.config.exclude);
  const checkouts = children.filter((folder) => findGitFolders(folder));
  if (checkouts.length === 0 || findCheckout(root) || holdsPackage(root)) add(root);
  const holdsAll = repositories.length > 0;
  for (const folder of checkouts) if (!isDerived(folder, checkouts)) add(folder);
  if (!holdsAll) for (const folder of children) if (!checkouts.includes(folder) && holdsPackage(folder)) add(folder);

  for (const folder of workspaceFolders.map(realPath)) {
    const top = findCheckout(folder)?.top ?? folder;
    const overlaps = (other: string): boolean => (pathWithin(other, top) ?? pathWithin(top, other)) !== undefined;
    if (!statIfPresent(top)?.isDirectory() || overlaps(root) || repositories.some((other) => overlaps(other.root)))
      continue;
    add(top, { fromWorkspace: true });
  }
  return repositories;
}

/** What to tell the user about a configured repository whose folder is not there. */
export function missingRepositoryWarning({ id, root }: Repository): string | undefined {
  if (statIfPresent(root)?.isDirectory()) return undefined;
  return `${id} is missing: clone it to ${root}, or correct its path in ${CONFIG_FILE}.`;
}

export function holdsPackage(folder: string): boolean {
  try {
    return listIfPresent(folder).some((name) => marksPackage(name) || name === 'requirements.txt');
  } catch {
    // A folder that we may pass through but not list.
    return false;
  }
}

/** The folders one level down that could be repositories. */
export function childFolders(root: string, exclude: readonly string[] = []): string[] {
  const isExcluded = matchPatterns(exclude, root, { id: ROOT_REPOSITORY, root });
  return fs
    .readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
    .filter(({ name }) => !isToolFolder(name) && !isOutputFolder(name, () => []) && !isExcluded(`${name}/`))
    .map(({ name }) => join(root, name))
    .sort();
}

function resolveDeclared(root: string, { path, ...declared }: DeclaredRepository): Repository {
  const expanded = path.replace(/^~(?=\/)/, () => homedir());
  let folder = realPath(resolve(root, expanded));
  const checkout = findCheckout(root);
  if (!statIfPresent(folder) && checkout && checkout.gitDir !== checkout.commonDir && path.startsWith('../')) {
    // A worktree may lie anywhere; the sibling repositories are beside the main checkout.
    folder = realPath(resolve(dirname(checkout.commonDir), checkout.inner, expanded));
  }
  const isGit = statIfPresent(folder)?.isDirectory() === true && findCheckout(folder) !== undefined;
  return { ...declared, root: folder, isGit };
}

/** Whether two folders are worktrees or clones of one repository, whose code must not be mixed. */
function areCopies(one: string, other: string): boolean {
  const names = namesOf(one);
  return namesOf(other).some((name) => names.includes(name)) || isStrandedClone(other, one);
}

/** Whether a checkout was made from one of the others, which is then the one to keep. */
function isDerived(folder: string, others: readonly string[]): boolean {
  return (
    namesOf(folder).some((name) => name !== folder && others.includes(name)) ||
    others.some((other) => other !== folder && isStrandedClone(folder, other))
  );
}

/** After a move, a local clone's origin names a folder that is gone. The commit that it was cloned at still tells. */
function isStrandedClone(folder: string, source: string): boolean {
  const reflogOf = (checkout: string): string => {
    const commonDir = findGitFolders(checkout)?.commonDir;
    return (commonDir && readTextIfPresent(join(commonDir, 'logs', 'HEAD'))) ?? '';
  };
  const origin = namesOf(folder)[2];
  if (!origin || !isAbsolute(origin) || statIfPresent(origin)) return false;
  const commit = /^0+ (\w+) .*\tclone: /.exec(reflogOf(folder))?.[1];
  return commit !== undefined && namesOf(source)[2] !== origin && reflogOf(source).includes(commit);
}

/** What a checkout's repository goes by: its own folder, its main checkout's, and its origin. */
function namesOf(folder: string): string[] {
  const commonDir = findGitFolders(folder)?.commonDir;
  if (!commonDir) return [folder];
  const url = /\[remote "origin"\][^[]*?\burl\s*=\s*(.+)/.exec(readTextIfPresent(join(commonDir, 'config')) ?? '')?.[1];
  const origin = url?.trim().replace(/^file:\/\//, '');
  const isRemote = origin !== undefined && /^[^/\\]{2,}:/.test(origin);
  const location = isRemote
    ? origin
        .replace(/^(?:\w+:\/\/)?(?:[^@/]*@)?/, '')
        .replace(':', '/')
        .replace(/(?:\.git)?\/?$/, '')
    : origin && realPath(resolve(folder, origin));
  return [folder, commonDir, location].flatMap((name) => name?.replace(/[\\/]\.git$/, '') ?? []);
}
