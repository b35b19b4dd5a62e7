import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Indexer } from '../../indexer/indexer';
import type { CallOptions } from '../../model/progress';
import type { StateLocation } from '../../model/project';
import { removeQuietly } from '../../platform/atomic-file';
import type { IndexReader } from '../../store/index-reader';
import type { Session } from './index';

/** Works with the project's index or, where it is not initialized, with one that is thrown away afterwards. */
export async function withIndex<T>(
  session: Session,
  call: CallOptions,
  work: (index: IndexReader, state: StateLocation | undefined) => Promise<T>,
): Promise<T> {
  const state = await session.findState();
  if (state) return work(await session.index(call), state);
  const folder = mkdtempSync(join(tmpdir(), 'ai-context-'));
  const indexer = new Indexer({ projectId: 'scratch', stateDir: folder, recordsDir: folder, isMainCheckout: true });
  try {
    return await work((await indexer.update(session.project, {}, call)).index, undefined);
  } finally {
    indexer.close();
    removeQuietly(folder);
  }
}
