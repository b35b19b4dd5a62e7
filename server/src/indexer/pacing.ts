import { setImmediate as nextTurn } from 'node:timers/promises';
import { UserError } from '../model/errors';
import type { CallOptions, Progress } from '../model/progress';
import { requireMemory } from '../platform/memory-limit';

const TURN_MS = 40;

/** During long work, now and then reports progress and lets the event loop deliver a cancellation. */
export class Pacer {
  private turnStart: number | undefined;

  constructor(
    private readonly phase: Progress['phase'],
    private readonly total: number,
    private readonly call: CallOptions,
  ) {}

  /** Await it before each step. */
  async pause(done: number): Promise<void> {
    const { phase, total, turnStart } = this;
    if (turnStart !== undefined && performance.now() - turnStart < TURN_MS) return;
    this.call.onProgress?.({ phase, done, total });
    if (turnStart !== undefined) await nextTurn();
    throwIfCancelled(this.call.signal);
    requireMemory();
    this.turnStart = performance.now();
  }
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted)
    throw new UserError('cancelled', 'Indexing was cancelled, and the index is as it was.', 'Run it again to finish.');
}
