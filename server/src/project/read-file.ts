import { resolve } from 'node:path';
import type { Project } from '../model/project';
import { errorCode } from '../platform/file-errors';
import { pathWithin, readTextIfPresent, realPath, statIfPresent } from '../platform/files';
import { MAX_FILE_BYTES, neverOpened, type PathTest, repositoryOf } from './exclusions';

const testsByProject = new WeakMap<Project, Map<string, PathTest>>();

/**
 * The one way to read a project's file as text. Undefined for a file that is missing, unreadable, binary, over 1 MB,
 * secret, excluded or outside the project, also by way of a link. Vendor and git-ignored files can be read.
 */
export function readProjectFile(
  project: Project,
  repo: string,
  path: string,
  maxBytes: number = MAX_FILE_BYTES,
): string | undefined {
  const repository = project.repositories.find(({ id }) => id === repo);
  if (!repository || path.includes('\0')) return undefined;
  const absolute = resolve(repository.root, path);
  const stats = statIfPresent(absolute);
  if (!stats?.isFile() || stats.size > maxBytes) return undefined;
  const target = realPath(absolute);
  if (!mayOpen(project, absolute) || (target !== absolute && !mayOpen(project, target))) return undefined;
  try {
    return readTextIfPresent(target);
  } catch (error) {
    if (errorCode(error) === 'EACCES' || errorCode(error) === 'EPERM') return undefined;
    throw error;
  }
}

/** Whether an absolute path, taken as it is written, lies in the project and is neither secret nor excluded. */
export function mayOpen(project: Project, absolute: string): boolean {
  const found = repositoryOf(project, absolute);
  const owner = found?.repository ?? { id: '', root: project.root };
  const path = found?.path ?? pathWithin(project.root, absolute);
  // Git's own files hold credentials in remote URLs.
  if (!path || /(?:^|\/)\.git\//i.test(path)) return false;

  const tests = testsByProject.get(project) ?? new Map<string, PathTest>();
  const isForbidden = tests.get(owner.id) ?? neverOpened(project, owner);
  testsByProject.set(project, tests.set(owner.id, isForbidden));
  return !isForbidden(path);
}
