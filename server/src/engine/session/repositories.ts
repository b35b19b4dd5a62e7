import { join } from 'node:path';
import { UserError } from '../../model/errors';
import type { GitState, Project, Repository, Stack, StateLocation } from '../../model/project';
import type { ProjectIndex } from '../../model/project-index';
import { writeFileAtomic } from '../../platform/atomic-file';
import { readTextIfPresent, statIfPresent } from '../../platform/files';
import { findGitFolders, readHead } from '../../platform/git-files';
import { readGitState } from '../../project/git-state';
import { detectStack } from '../../project/stack';
import type { IndexReader } from '../../store/index-reader';
import { VIEW_FORMAT } from '../../store/manifest';
import { hashOf } from '../../text/hash';

export const SNAPSHOT_VIEW = 'metadata/snapshot.json';

export interface RepositoryReport extends Repository {
  files: number;
  stack: Stack;
  git?: GitState;
  /** Why git could not be asked. */
  gitProblem?: string;
}

export function stackOf(project: Project, repository: Repository, index: ProjectIndex): Stack {
  const isOwn = ({ repo }: { repo: string }): boolean => repo === repository.id;
  return detectStack(project, repository, index.files().filter(isOwn), index.packages().filter(isOwn));
}

export function describeRepositories(project: Project, index: ProjectIndex): Promise<RepositoryReport[]> {
  return Promise.all(
    project.repositories.map(async (repository) => ({
      ...repository,
      files: index.files().filter(({ repo }) => repo === repository.id).length,
      stack: stackOf(project, repository, index),
      ...(await gitStateOf(repository)),
    })),
  );
}

/** The index does not need git, so a missing or refusing one is reported and nothing more. */
async function gitStateOf(repository: Repository): Promise<Pick<RepositoryReport, 'git' | 'gitProblem'>> {
  try {
    return { git: await readGitState(repository) };
  } catch (error) {
    if (error instanceof UserError) return { gitProblem: error.message };
    throw error;
  }
}

/** Git is only run if the files, a head or a staging area changed. */
export async function writeRepositorySnapshot(
  project: Project,
  state: StateLocation,
  index: IndexReader,
): Promise<void> {
  const path = join(state.stateDir, SNAPSHOT_VIEW);
  const heads = project.repositories.map(({ root }) => {
    const folders = findGitFolders(root);
    return [readHead(root), folders && statIfPresent(join(folders.gitDir, 'index'))?.mtimeMs];
  });
  const revision = hashOf(JSON.stringify([project, index.documents.meta?.revisions.files, heads]));
  if (readTextIfPresent(path)?.endsWith(`"revision": "${revision}"\n}\n`)) return;
  const repositories = await describeRepositories(project, index);
  const snapshot = { formatVersion: VIEW_FORMAT, project: project.name, repositories, revision };
  writeFileAtomic(path, `${JSON.stringify(snapshot, undefined, 2)}\n`);
}
