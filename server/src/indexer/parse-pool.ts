import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { CallOptions } from '../model/progress';
import { entryPoint } from '../platform/assets';
import { throwIfCancelled } from './pacing';
import { type ParsedFile, parseFiles, type ParseJob } from './parse-file';

const BATCH_BYTES = 100_000;
const BATCH_FILES = 100;
/** A worker has to load and warm up a parser of its own, which pays only on this many batches. */
const BATCHES_PER_WORKER = 20;
const MAX_WORKERS = 3;
/** Batches that a worker holds, so that it has work while this thread is busy with its own. */
const QUEUED = 3;

/** Parses files on this thread and, if there are many, on the other cores. Results arrive in any order. */
export async function parseAll(
  jobs: readonly ParseJob[],
  { signal, onProgress }: CallOptions,
  accept: (parsed: ParsedFile) => void,
): Promise<void> {
  const batches = batchesOf(jobs);
  let done = 0;
  const take = (parsed: ParsedFile[]): void => {
    for (const file of parsed) accept(file);
    done += parsed.length;
    onProgress?.({ phase: 'parse', done, total: jobs.length });
  };
  const size = Math.min(MAX_WORKERS, availableParallelism() - 1, Math.floor(batches.length / BATCHES_PER_WORKER));
  const helpers = Array.from({ length: size }, () => new Helper(batches));
  try {
    while (done < jobs.length) {
      throwIfCancelled(signal);
      // At the end it is quicker to do what a worker still holds than to wait for it.
      const batch = batches.pop() ?? helpers.sort((a, b) => b.load - a.load)[0]?.takeBack();
      if (batch) take(await parseFiles(batch));
      if (done < jobs.length) await nextTurn();
      for (const helper of helpers) for (const parsed of helper.results.splice(0)) take(parsed);
    }
  } finally {
    for (const helper of helpers) helper.stop();
  }
}

function batchesOf(jobs: readonly ParseJob[]): ParseJob[][] {
  const batches: ParseJob[][] = [];
  let bytes = Infinity;
  for (const job of jobs) {
    if (bytes > BATCH_BYTES || (batches.at(-1)?.length ?? 0) >= BATCH_FILES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(job);
    bytes += job[0].size;
  }
  return batches;
}

/** A worker thread. If it dies, its batches go back on the pile. */
class Helper {
  readonly results: ParsedFile[][] = [];
  private readonly held: ParseJob[][] = [];
  private readonly worker: Worker;
  private isFed = true;

  constructor(private readonly batches: ParseJob[][]) {
    const { file, execArgv } = entryPoint('parse-worker');
    // The same stack as the main thread's, so that what counts as too deep does not depend on who parses it.
    this.worker = new Worker(file, {
      execArgv,
      resourceLimits: { stackSizeMb: 1.2, maxYoungGenerationSizeMb: 48, maxOldGenerationSizeMb: 1024 },
    });
    this.worker.on('message', (parsed: ParsedFile[]) => {
      // Batches are taken back from the end, so an answer with none held is for one of those.
      if (this.held.shift()) this.results.push(parsed);
      this.feed();
    });
    const giveBack = (): void => void batches.push(...this.held.splice(0));
    this.worker.on('error', giveBack).on('exit', giveBack);
    this.feed();
  }

  get load(): number {
    return this.held.length;
  }

  /** From then on it gets no more. */
  takeBack(): ParseJob[] | undefined {
    this.isFed = false;
    return this.held.pop();
  }

  stop(): void {
    void this.worker.terminate();
  }

  private feed(): void {
    while (this.isFed && this.held.length < QUEUED && this.batches.length > 0) {
      const batch = this.batches.shift() as ParseJob[];
      this.held.push(batch);
      this.worker.postMessage(batch);
    }
  }
}
