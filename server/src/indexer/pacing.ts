import { setImmediate as nextTurn } from 'node:timers/promises';
import { UserError } from '../model/errors';
import type { CallOptions, Progress } from '../model/progress';

const TURN_MS = 40;

/** Works through a list, and now and then reports progress and lets the event loop deliver a cancellation. */
export async function eachPaced<T>(
  items: readonly T[],
  phase: Progress['phase'],
  { signal, onProgress }: CallOptions,
  work: (item: T) => Promise<void> | void,
): Promise<void> {
  let turnStart = performance.now();
  for (const [done, item] of items.entries()) {
    if (done === 0 || performance.now() - turnStart > TURN_MS) {
      onProgress?.({ phase, done, total: items.length });
      if (done > 0) await nextTurn();
      throwIfCancelled(signal);
      turnStart = performance.now();
    }
    await work(item);
  }
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted)
    throw new UserError('cancelled', 'Indexing was cancelled, and the index is as it was.', 'Run it again to finish.');
}
