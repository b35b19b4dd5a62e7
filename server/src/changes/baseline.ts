import { fileKey, type FileKey } from '../model/ids';
import type { Project } from '../model/project';
import { baseOf, changedPaths } from '../project/git-changes';
import { readProjectFile } from '../project/read-file';
import type { IndexReader } from '../store/index-reader';
import { redactFile } from '../text/redact';

/** How the files stood at some moment, committed or not. */
export interface Baseline {
  /** In seconds. */
  takenAt: number;
  /** The index's revision of its files, to tell at no cost that nothing changed. */
  revision: string;
  /** By repository. */
  commits: Record<string, string | undefined>;
  /** The files that differed from those commits. Null for one that was deleted. */
  uncommitted: Record<FileKey, { hash: string; text?: string } | null>;
}

/** Past this many, an uncommitted file is not copied, and later edits of it are not seen. */
const MAX_COPIES = 300;

export function revisionOf(index: IndexReader): string {
  return index.documents.meta?.revisions.files ?? '';
}

/** Copies hold no secrets, and are made only of what the index reads. */
export async function takeBaseline(project: Project, index: IndexReader): Promise<Baseline> {
  const baseline: Baseline = {
    takenAt: Math.floor(Date.now() / 1000),
    revision: revisionOf(index),
    commits: {},
    uncommitted: {},
  };
  let copies = 0;
  for (const repository of project.repositories.filter(({ isGit }) => isGit)) {
    const commit = await baseOf(repository, 'HEAD');
    baseline.commits[repository.id] = commit;
    for (const [path, status] of await changedPaths(repository, commit)) {
      const key = fileKey(repository.id, path);
      const file = index.file(key);
      const text = file && copies++ < MAX_COPIES ? readProjectFile(project, file.repo, path) : undefined;
      if (file) baseline.uncommitted[key] = { hash: file.hash, text: text && redactFile(path, text) };
      else if (status === 'deleted') baseline.uncommitted[key] = null;
    }
  }
  return baseline;
}
