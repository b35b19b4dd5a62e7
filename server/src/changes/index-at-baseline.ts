import { join } from 'node:path';
import { type FileKey, keyOf, splitFileKey } from '../model/ids';
import type { CallOptions } from '../model/progress';
import type { Project } from '../model/project';
import { runGit } from '../platform/git';
import { baseOf } from '../project/git-changes';
import type { IndexReader } from '../store/index-reader';
import type { Baseline } from './baseline';
import type { Bases } from './bases';
import { rollbackOf, rolledBack } from './index-at';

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
