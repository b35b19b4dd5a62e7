import { publishKnowledge } from '../../knowledge/publish';
import type { CallOptions } from '../../model/progress';
import { withLock } from '../../platform/lock';
import type { IndexReader } from '../../store/index-reader';
import type { Manifest } from '../../store/manifest';
import { writeViews } from '../../store/views';
import type { Session } from './index';
import { writeRepositorySnapshot } from './repositories';

/** Brings every file that agents read directly up to date with the index. */
export async function publish(session: Session, index: IndexReader, call: CallOptions): Promise<Manifest> {
  const state = await session.state();
  const write = async (): Promise<Manifest> => {
    // Never put an older state over what another writer has published meanwhile.
    const newest = (await session.storedIndex()) ?? index;
    await writeRepositorySnapshot(session.project, state, newest);
    return writeViews(state.stateDir, newest);
  };
  const manifest = await withLock(state.stateDir, write, { signal: call.signal });
  await publishKnowledge({ project: session.project, state, index: (await session.storedIndex()) ?? index }, call);
  return manifest;
}
