import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { entryPoint } from '../platform/assets';
import type { SharedJobs } from './parse-claims';
import type { ParsedFile } from './parse-file';

/** A worker has to load and warm up a parser of its own, which pays only on this much. */
const BYTES_PER_WORKER = 2_000_000;
const LEAST_BYTES_A_FILE = 1000;
const MAX_WORKERS = 3;

/** As many worker threads as the jobs and the cores are worth, which may be none. */
export class ParseThreads {
  private readonly threads: { worker: Worker; results: MessagePort }[];

  constructor(shared: SharedJobs) {
    const bytes = shared.jobs.reduce((sum, [{ size }]) => sum + Math.max(size, LEAST_BYTES_A_FILE), 0);
    const length = Math.min(MAX_WORKERS, availableParallelism() - 1, Math.floor(bytes / BYTES_PER_WORKER));
    this.threads = Array.from({ length }, () => start(shared));
  }

  get areRunning(): boolean {
    return this.threads.some(({ worker }) => worker.threadId >= 0);
  }

  /** What they have sent so far. It needs no turn of the event loop. */
  *results(): Generator<ParsedFile[]> {
    for (const { results } of this.threads)
      for (let sent; (sent = receiveMessageOnPort(results));) yield sent.message as ParsedFile[];
  }

  stop(): void {
    for (const { worker, results } of this.threads.splice(0)) {
      results.close();
      void worker.terminate();
    }
  }
}

function start(shared: SharedJobs): { worker: Worker; results: MessagePort } {
  const { file, execArgv } = entryPoint('parse-worker');
  const { port1: results, port2: port } = new MessageChannel();
  const worker = new Worker(file, {
    execArgv,
    workerData: { shared, port },
    transferList: [port],
    // The same stack as the main thread's, so that what counts as too deep does not depend on who parses it.
    resourceLimits: { stackSizeMb: 1.2, maxYoungGenerationSizeMb: 96, maxOldGenerationSizeMb: 1024 },
  });
  // What it had claimed stays pending, and the main thread parses it in the end.
  worker.on('error', () => {});
  return { worker, results };
}
