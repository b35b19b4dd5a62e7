import fs from 'node:fs';
import { findChanges } from '../../indexer/file-changes';
import { fileKey } from '../../model/ids';
import { inspectLock, withLock } from '../../platform/lock';
import type { ScannedFile } from '../../project/scan';
import type { IndexReader } from '../../store/index-reader';
import { readManifest } from '../../store/manifest';
import { hashOf } from '../../text/hash';
import { count } from '../../text/plural';
import type { Session } from '../session';
import { refreshIndex } from '../operations/indexing/report';
import type { CheckContext, Diagnosis } from './check';
import { damagedViews, removeViews } from './damaged-views';

const DAY_MS = 24 * 60 * 60 * 1000;
const OLDEST_INDEX_DAYS = 7;

/** An editor asks after every save, and reading the whole index each time would make saves slow. */
const verified = new WeakSet<Session>();
const verifiedViews = new WeakSet<Session>();

export function checkLock({ state, call }: CheckContext): Diagnosis | undefined {
  if (!state) return undefined;
  const locks = [...new Set([state.stateDir, state.recordsDir])].map((dir) => ({ dir, ...inspectLock(dir) }));
  const abandoned = locks.filter((lock) => lock.state === 'abandoned');
  if (abandoned.length > 0) {
    return {
      status: 'warn',
      message: 'A writer ended while it held the lock. The next one reclaims it, as does "ai-context doctor --fix".',
      fix: () => Promise.all(abandoned.map(({ dir }) => withLock(dir, () => {}, call))),
    };
  }
  const [holder] = locks.flatMap((lock) => (lock.state === 'held' && lock.pid !== process.pid ? lock.pid : []));
  if (holder === undefined) return { status: 'ok', message: 'No other process holds the lock.' };
  return {
    status: 'warn',
    message: `Process ${holder} holds the lock. Other writers wait for it; end it if it is stuck.`,
  };
}

export async function checkIndex({ session, state, call }: CheckContext): Promise<Diagnosis | undefined> {
  if (!state) return undefined;
  const problem = (status: Diagnosis['status'], found: string, rebuild = false): Diagnosis => ({
    status,
    message: `${found} Run "ai-context ${rebuild ? 'reset' : 'refresh'}".`,
    fix: () => refreshIndex(session, { rebuild }, call),
  });
  const indexer = await session.openIndexer();
  const indexed = verified.has(session) || indexer.verify() ? indexer.indexedRepositories() : undefined;
  if (!indexed) return problem('fail', 'The index is missing or damaged.', true);
  verified.add(session);
  const lacking = session.project.repositories.map(({ id }) => id).filter((id) => !indexed.includes(id));
  if (lacking.length > 0) return problem('fail', `The index lacks ${lacking.join(', ')}.`);
  const index = await session.storedIndex();
  if (!index) return problem('warn', 'The index was built by another version, or for other folders.');

  const { touched, removed, settingsChanged } = await findChanges(session.project, index.documents);
  const behind = removed.length + touched.filter((file) => differs(file, index)).length;
  if (behind > 0) return problem('warn', `The index is ${count(behind, 'file')} behind.`);
  if (settingsChanged) return problem('warn', 'The index is behind a change of settings.');
  const manifest = readManifest(state.stateDir);
  if (!manifest) return problem('warn', 'The JSON files that show the index are missing.');
  // A writer replaces them one by one, and the manifest last.
  if (inspectLock(state.stateDir).state !== 'held') {
    const damaged = damagedViews(state.stateDir, manifest, !verifiedViews.has(session));
    if (damaged.length > 0) {
      return {
        status: 'warn',
        message: `Missing or damaged in the state folder: ${damaged.join(', ')}. Run "ai-context doctor --fix".`,
        fix() {
          removeViews(state.stateDir);
          return refreshIndex(session, {}, call);
        },
      };
    }
    verifiedViews.add(session);
  }
  const days = (Date.now() - Date.parse(manifest.indexedAt)) / DAY_MS;
  if (days > OLDEST_INDEX_DAYS)
    return problem('warn', `The index was last refreshed ${count(Math.floor(days), 'day')} ago.`);
  return { status: 'ok', message: `The index is current, with ${count(index.files().length, 'file')}.` };
}

/** A stamp only says that a file may have changed. */
function differs({ repo, path, absolute, size, mtimeMs }: ScannedFile, index: IndexReader): boolean {
  const entry = index.documents.entry(fileKey(repo, path));
  if (entry?.size !== size) return true;
  // A skipped file need not have been hashed, or be readable.
  if (entry.skipped !== undefined) return entry.mtimeMs !== mtimeMs;
  return hashOf(fs.readFileSync(absolute)) !== entry.hash;
}
