import { join } from 'node:path';
import ignore from 'ignore';
import type { Project, Repository } from '../model/project';
import { pathWithin, realPath } from '../platform/files';
import { isSecretFolder, isSecretPath } from './file-kinds';
import { stateHome } from './registry';

export { isSecretPath, MAX_FILE_BYTES } from './file-kinds';

/** Tests a path relative to a repository; a folder's ends with `/`. */
export type PathTest = (path: string) => boolean;

/** Gitignore-style patterns in any letter case, each tried against the path in its repository and in the project. */
export function matchPatterns(
  patterns: readonly string[],
  projectRoot: string,
  repository: Pick<Repository, 'id' | 'root'>,
): PathTest {
  if (patterns.length === 0) return () => false;
  const rules = ignore({ ignorecase: true, allowRelativePaths: true }).add(
    patterns.map((pattern) => pattern.normalize()),
  );
  const prefix = pathWithin(projectRoot, repository.root) ?? repository.id;
  return (path) => rules.ignores(path.normalize()) || (prefix !== '' && rules.ignores(`${prefix}/${path}`.normalize()));
}

/** What is never opened: secret files and `exclude:`. */
export function neverOpened(project: Project, repository: Pick<Repository, 'id' | 'root'>): PathTest {
  const isExcluded = matchPatterns(project.config.exclude, project.root, repository);
  return (path) => (path.endsWith('/') ? isSecretFolder(path) : isSecretPath(path)) || isExcluded(path);
}

/** Folders within a repository that are not its own: other repositories, shared records, and the state itself. */
export function foreignFolders(project: Project, repository: Repository): string[] {
  const { share } = project.config;
  const folders = [...project.repositories.map(({ root }) => root), realPath(stateHome())];
  if (share) folders.push(join(project.root, share));
  return folders.flatMap((folder) => pathWithin(repository.root, folder) || []);
}

/** A folder that is a checkout or a Python environment of its own. */
export function isSeparateTree(has: (name: string) => boolean): boolean {
  return has('.git') || has('pyvenv.cfg');
}

/** The innermost repository that holds an absolute path, and the path within it. */
export function repositoryOf(project: Project, absolute: string): { repository: Repository; path: string } | undefined {
  let found: { repository: Repository; path: string } | undefined;
  for (const repository of project.repositories) {
    const path = pathWithin(repository.root, absolute);
    if (path !== undefined && (!found || path.length < found.path.length)) found = { repository, path };
  }
  return found;
}
