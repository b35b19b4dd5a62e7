import { join } from 'node:path';
import { fileKey, type FileKey, keyOf, splitFileKey } from '../model/ids';
import type { CallOptions } from '../model/progress';
import type { Project } from '../model/project';
import { runGit } from '../platform/git';
import { baseOf, changedPaths } from '../project/git-changes';
import { readProjectFile } from '../project/read-file';
import { IndexReader } from '../store/index-reader';
import { redactFile } from '../text/redact';
import type { Bases } from './bases';
import { rollbackOf, rolledBack } from './index-at';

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

/** For each repository, what was there before the baseline's time: its commit, or what a pull or a checkout has brought. */
export async function basesOfBaseline(project: Project, { commits, takenAt }: Baseline): Promise<Bases> {
  const bases: Bases = new Map();
  for (const repository of project.repositories.filter(({ id }) => id in commits)) {
    const start = commits[repository.id];
    const shared = start && (await baseOf(repository, start));
    const older = await runGit(repository.root, 'rev-list', ['-1', `--min-age=${takenAt - 1}`, 'HEAD']).catch(() => '');
    const found = older.trim() || undefined;
    const isBrought = found && (!shared || (await baseOf(repository, found, shared)) !== found);
    bases.set(repository, isBrought ? found : shared);
  }
  return bases;
}

/** The index as it was at a baseline. */
export async function indexAtBaseline(
  project: Project,
  index: IndexReader,
  baseline: Baseline,
  bases: Bases,
  call: CallOptions,
): Promise<IndexReader> {
  const rollback = await rollbackOf(project, index, bases);
  const wasCommitted = (key: FileKey): boolean => !(key in baseline.uncommitted);
  const restored = rollback.restored.filter((file) => wasCommitted(keyOf(file)));
  const removed = rollback.removed.filter(wasCommitted);
  for (const [key, old] of Object.entries(baseline.uncommitted)) {
    const now = index.file(key);
    if (old === null && now) removed.push(key);
    if (old?.text === undefined || old.hash === now?.hash) continue;
    const bytes = Buffer.from(old.text);
    const { repo, path } = splitFileKey(key);
    const absolute = join(project.repositories.find(({ id }) => id === repo)?.root ?? project.root, path);
    restored.push({ repo, path, absolute, size: bytes.length, mtimeMs: 0, ctimeMs: 0, bytes });
  }
  return rolledBack(project, index, { restored, removed, skipped: rollback.skipped }, call);
}
