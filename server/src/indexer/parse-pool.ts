import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { isScript } from '../languages/file-kinds';
import { type FileKey, fileKey, splitFileKey } from '../model/ids';
import type { CallOptions } from '../model/progress';
import type { Parser } from '../model/facts';
import { entryPoint } from '../platform/assets';
import { Pacer, throwIfCancelled } from './pacing';
import { byUrgency, claim, claimBatches, jobsAt, markUrgent, share, type SharedJobs } from './parse-claims';
import { parseAtOnce, type ParsedFile, parseFiles, type ParseJob, withSearchTerms } from './parse-file';

/** A worker has to load and warm up a parser of its own, which pays only on this much. */
const BYTES_PER_WORKER = 2_000_000;
const LEAST_BYTES_A_FILE = 1000;
const MAX_WORKERS = 3;
/** Below this, a thread that also links does better to wait for a worker than to warm up its own parser. */
const BYTES_TO_JOIN_IN = 16_000_000;

/**
 * Parses files on the other cores, if there are many. This thread can parse whatever it needs and has not got, so a
 * worker that is slow, or dies, costs only time.
 */
export class ParsePool {
  private readonly shared: SharedJobs;
  /** The jobs whose result has not been accepted yet. */
  private readonly pending: Map<FileKey, number>;
  private readonly keys: ReadonlySet<FileKey>;
  private readonly hurried = new Set<FileKey>();
  private readonly imports: [FileKey, string[]][] = [];
  /** What this thread does while it waits. */
  private readonly spare: Iterator<number[], undefined>;
  private readonly helpers: { worker: Worker; results: MessagePort }[];

  constructor(
    jobs: readonly ParseJob[],
    private readonly accept: (parsed: ParsedFile) => void,
  ) {
    this.shared = share(jobs);
    this.pending = new Map(jobs.map(([{ repo, path }], index) => [fileKey(repo, path), index]));
    this.keys = new Set(this.pending.keys());
    const scriptBytes = jobs.reduce((sum, [{ path, size }]) => sum + (isScript(path) ? size : 0), 0);
    this.spare = claimBatches(this.shared, scriptBytes > BYTES_TO_JOIN_IN ? byUrgency(this.shared) : []);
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

  has(key: FileKey): boolean {
    return this.keys.has(key);
  }

  hurry(key: FileKey): void {
    const index = this.pending.get(key);
    if (index === undefined || this.hurried.has(key)) return;
    this.hurried.add(key);
    markUrgent(this.shared, index);
  }

  /** The scripts that were accepted since the last call, with what they import. */
  newImports(): [FileKey, string[]][] {
    this.collect();
    return this.imports.splice(0);
  }

  /** Ends when a file is accepted, and does other work until then. `onStep` is called as results come in. */
  async waitFor(key: FileKey, call: CallOptions, onStep: () => void): Promise<void> {
    this.hurry(key);
    for (let index; (index = this.pending.get(key)) !== undefined; onStep()) {
      throwIfCancelled(call.signal);
      Atomics.store(this.shared.isWaiting, 0, 1);
      const isAlone = this.helpers.every(({ worker }) => worker.threadId < 0);
      const batch = this.spare.next().value ?? (isAlone ? [index] : undefined);
      if (batch) this.take(await parseFiles(jobsAt(this.shared, batch)));
      await (batch ? nextTurn() : sleep(2));
      this.collect();
    }
    Atomics.store(this.shared.isWaiting, 0, 0);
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
  private collect(): void {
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
    for (const parsed of files) {
      const { entry, specifiers } = parsed;
      if (!this.pending.delete(entry.key)) continue;
      this.accept(withSearchTerms(parsed));
      if (specifiers) this.imports.push([entry.key, specifiers]);
    }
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
    resourceLimits: { stackSizeMb: 1.2, maxYoungGenerationSizeMb: 96, maxOldGenerationSizeMb: 1024 },
  });
  // What it had claimed stays pending.
  worker.on('error', () => {});
  return { worker, results };
}
