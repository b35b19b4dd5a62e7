import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { type FileKey, fileKey, splitFileKey } from '../model/ids';
import type { CallOptions } from '../model/progress';
import type { Parser } from '../model/facts';
import { entryPoint } from '../platform/assets';
import { Pacer } from './pacing';
import { claim, claimBatches, jobsAt, type SharedJobs } from './parse-claims';
import { parseAtOnce, type ParsedFile, parseFiles, type ParseJob } from './parse-file';

/** A worker has to load and warm up a parser of its own, which pays only on this much. */
const BYTES_PER_WORKER = 2_000_000;
const LEAST_BYTES_A_FILE = 1000;
const MAX_WORKERS = 3;

/**
 * Parses files on the other cores, in their order, if there are many. This thread never waits for a worker: what it
 * needs and has not got, it parses itself. So a worker that is slow, or dies, costs only time.
 */
export class ParsePool {
  private readonly shared: SharedJobs;
  /** The jobs whose result has not been accepted yet. */
  private readonly pending: Map<FileKey, number>;
  private readonly helpers: { worker: Worker; results: MessagePort }[];

  constructor(
    jobs: readonly ParseJob[],
    private readonly accept: (parsed: ParsedFile) => void,
  ) {
    this.shared = { jobs, claims: new Int32Array(new SharedArrayBuffer(4 * jobs.length)) };
    this.pending = new Map(jobs.map(([{ repo, path }], index) => [fileKey(repo, path), index]));
    const bytes = jobs.reduce((sum, [{ size }]) => sum + Math.max(size, LEAST_BYTES_A_FILE), 0);
    const length = Math.min(MAX_WORKERS, availableParallelism() - 1, Math.floor(bytes / BYTES_PER_WORKER));
    this.helpers = Array.from({ length }, () => startHelper(this.shared));
  }

  get hasHelpers(): boolean {
    return this.helpers.length > 0;
  }

  get pendingKeys(): FileKey[] {
    return [...this.pending.keys()];
  }

  /** Ends when every file that `isWanted` is accepted. It works from the end of the list, towards the workers. */
  async finish(call: CallOptions, isWanted: (path: string) => boolean = () => true): Promise<void> {
    const pacer = new Pacer('parse', this.shared.jobs.length, call);
    const wanted = [...this.pending].filter(([key]) => isWanted(splitFileKey(key).path)).reverse();
    const parse = async (batch: number[]): Promise<void> => {
      await pacer.pause(this.shared.jobs.length - this.pending.size);
      this.take(await parseFiles(jobsAt(this.shared, batch)));
      this.collect();
    };
    for (const batch of claimBatches(this.shared, new Map(wanted).values())) await parse(batch);
    this.collect();
    for (const [key, index] of wanted) if (this.pending.has(key)) await parse([index]);
  }

  /** Sees to it, before it returns, that a file is accepted; see `canParseAtOnce`. */
  need(key: FileKey, scriptParser: Parser | undefined): void {
    if (this.pending.has(key)) this.collect();
    const index = this.pending.get(key);
    if (index === undefined) return;
    claim(this.shared, index);
    this.take([parseAtOnce(this.shared.jobs[index] as ParseJob, scriptParser)]);
  }

  /** Accepts what the workers have sent. */
  collect(): void {
    for (const { results } of this.helpers)
      for (let sent; (sent = receiveMessageOnPort(results));) this.take(sent.message as ParsedFile[]);
  }

  stop(): void {
    for (const { worker, results } of this.helpers.splice(0)) {
      results.close();
      void worker.terminate();
    }
  }

  private take(files: readonly ParsedFile[]): void {
    for (const parsed of files) if (this.pending.delete(parsed.entry.key)) this.accept(parsed);
  }
}

function startHelper(shared: SharedJobs): { worker: Worker; results: MessagePort } {
  const { file, execArgv } = entryPoint('parse-worker');
  const { port1: results, port2: port } = new MessageChannel();
  const worker = new Worker(file, {
    execArgv,
    workerData: { shared, port },
    transferList: [port],
    // The same stack as the main thread's, so that what counts as too deep does not depend on who parses it.
    resourceLimits: { stackSizeMb: 1.2, maxYoungGenerationSizeMb: 48, maxOldGenerationSizeMb: 1024 },
  });
  // What it had claimed stays pending.
  worker.on('error', () => {});
  return { worker, results };
}
