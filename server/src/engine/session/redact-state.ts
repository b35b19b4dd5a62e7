import { join } from 'node:path';
import type { Project, StateLocation } from '../../model/project';
import { removeQuietly, writeFileAtomic } from '../../platform/atomic-file';
import { isWritable, listIfPresent, readTextIfPresent } from '../../platform/files';
import { withLock } from '../../platform/lock';
import { formatStateFile, parseJsonObject } from '../../platform/state-format';
import { mayOpen } from '../../project/read-file';
import { removeOtherIndexes } from '../../store/index-folder';
import { hashOf } from '../../text/hash';
import { REDACTION_VERSION } from '../../text/redact';

/** What the state was last cleaned for. */
const MARK = 'metadata/redaction.json';
/** They repeat records, commit subjects or uncommitted files, and are made again when they are missing. */
const QUOTING_CACHE = /^(?:knowledge|verdicts|commits-|conversations)/;

/**
 * Cleans what is stored, once after a release that recognizes more secrets and once after each change to `exclude:`.
 * Returns whether it did, in which case the views are behind.
 */
export async function redactStateIfDue(project: Project, state: StateLocation): Promise<boolean> {
  const markPath = join(state.stateDir, MARK);
  const wanted = { rules: REDACTION_VERSION, exclude: hashOf(project.config.exclude.join('\n')) };
  const done = parseJsonObject(readTextIfPresent(markPath));
  const hasOlderRules = Number(done?.rules ?? 0) < wanted.rules;
  if ((!hasOlderRules && done?.exclude === wanted.exclude) || !isWritable(state.recordsDir)) return false;

  const isWithheld = (repo: string, path: string): boolean => {
    const repository = project.repositories.find(({ id }) => id === repo);
    return repository !== undefined && !mayOpen(project, join(repository.root, path));
  };
  const { redactRecords } = await import('../../store/redact-records');
  await withLock(state.recordsDir, () => redactRecords(state.recordsDir, isWithheld));
  // Worktrees share the memory, and it may since have been imported unredacted on purpose.
  if (hasOlderRules && state.isMainCheckout) await redactMemory(state);
  const cache = join(state.stateDir, 'cache');
  for (const name of listIfPresent(cache)) if (QUOTING_CACHE.test(name)) removeQuietly(join(cache, name));
  removeOtherIndexes(state.stateDir);
  writeFileAtomic(markPath, formatStateFile(wanted));
  return true;
}

async function redactMemory(state: StateLocation): Promise<void> {
  const [{ memoryFolder }, { redactCorpus }] = await Promise.all([
    import('../../memory/corpus'),
    import('../../memory/redact-corpus'),
  ]);
  await redactCorpus(memoryFolder(state));
}
