import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { isScript } from '../languages/file-kinds';
import { type FileKey, fileKey, splitFileKey } from '../model/ids';
import type { CallOptions } from '../model/progress';
import { requireMemory } from '../platform/memory-limit';
import { Pacer, throwIfCancelled } from './pacing';
import { byUrgency, claim, claimBatches, jobsAt, markUrgent, share, type SharedJobs } from './parse-claims';
import { type ParsedFile, parseFiles, type ParseJob, parsePlainText, withSearchTerms } from './parse-file';
import { ParseThreads } from './parse-threads';

/** With fewer bytes of scripts, a thread that also links does better to wait than to warm up a parser of its own. */
const BYTES_TO_JOIN_IN = 16_000_000;
const POLL_MS = 2;

/** Ends an attempt to link a file; see `LookAhead`. */
export class NotParsedYet extends Error {
  constructor(readonly key: FileKey) {
    super(`${key} is not parsed yet.`);
  }
}

/**
 * Parses files, on the other cores too if there are many, and hands each to `accept` once. This thread can parse
 * whatever it needs and has not got, so a worker that is slow, or dies, costs only time.
 */
export class ParsePool {
  private readonly shared: SharedJobs;
  private readonly threads: ParseThreads;
  /** The jobs whose result has not been accepted yet. */
  private readonly pending: Map<FileKey, number>;
  private readonly pendingScripts: Set<FileKey>;
  private readonly hurried = new Set<FileKey>();
  private readonly arrivals: [script: FileKey, specifiers: string[]][] = [];
  /** What this thread parses while it waits. */
  private readonly spare: Iterator<number[], undefined>;

  constructor(
    jobs: readonly ParseJob[],
    private readonly accept: (parsed: ParsedFile) => void,
  ) {
    this.shared = share(jobs);
    this.threads = new ParseThreads(this.shared);
    this.pending = new Map(jobs.map(([{ repo, path }], index) => [fileKey(repo, path), index]));
    this.pendingScripts = new Set(this.pendingKeys.filter(isScript));
    const scriptBytes = jobs.reduce((sum, [{ path, size }]) => sum + (isScript(path) ? size : 0), 0);
    this.spare = claimBatches(this.shared, scriptBytes > BYTES_TO_JOIN_IN ? byUrgency(this.shared) : []);
  }

  get hasWorkers(): boolean {
    return this.threads.areRunning;
  }

  get pendingKeys(): FileKey[] {
    return [...this.pending.keys()];
  }

  get hasPendingScripts(): boolean {
    return this.pendingScripts.size > 0;
  }

  isPending(key: FileKey): boolean {
    return this.pending.has(key);
  }

  /** Has the workers take a file next. */
  hurry(key: FileKey): void {
    const index = this.pending.get(key);
    if (index === undefined || this.hurried.has(key)) return;
    this.hurried.add(key);
    markUrgent(this.shared, index);
  }

  /** The scripts that were accepted since the last call, with what they import. */
  newScripts(): [script: FileKey, specifiers: string[]][] {
    this.collect();
    return this.arrivals.splice(0);
  }

  /** Gives the workers a moment, or parses scripts where that is better. */
  async wait(call: CallOptions): Promise<void> {
    throwIfCancelled(call.signal);
    if (!this.hasWorkers) return this.finish({ signal: call.signal }, isScript);
    const batch = this.spare.next().value;
    if (batch) return this.parse(batch).then(() => nextTurn());
    Atomics.store(this.shared.isWaiting, 0, 1);
    await sleep(POLL_MS);
    Atomics.store(this.shared.isWaiting, 0, 0);
  }

  /** Ends when every file that `isWanted` is accepted. It works from the end of the list, towards the workers. */
  async finish(call: CallOptions, isWanted: (path: string) => boolean = () => true): Promise<void> {
    const total = this.shared.jobs.length;
    const pacer = new Pacer('parse', total, call);
    const wanted = new Map([...this.pending].filter(([key]) => isWanted(splitFileKey(key).path)).reverse());
    const parse = async (batch: number[]): Promise<void> => {
      await pacer.pause(total - this.pending.size);
      await this.parse(batch);
      this.collect();
    };
    for (const batch of claimBatches(this.shared, wanted.values())) await parse(batch);
    this.collect();
    for (const [key, index] of wanted) if (this.pending.has(key)) await parse([index]);
  }

  /** Sees to it, before it returns, that a file of plain text is accepted. A script is left to the workers. */
  need(key: FileKey): void {
    if (this.pending.has(key)) this.collect();
    const index = this.pending.get(key);
    if (index === undefined) return;
    if (this.pendingScripts.has(key)) throw new NotParsedYet(key);
    claim(this.shared, index);
    this.take([parsePlainText(this.shared.jobs[index] as ParseJob)]);
  }

  stop(): void {
    this.threads.stop();
  }

  private async parse(batch: readonly number[]): Promise<void> {
    this.take(await parseFiles(jobsAt(this.shared, batch)));
  }

  private collect(): void {
    for (const files of this.threads.results()) this.take(files);
  }

  private take(files: readonly ParsedFile[]): void {
    requireMemory();
    for (const parsed of files) {
      const { key } = parsed.entry;
      if (!this.pending.delete(key)) continue;
      this.accept(withSearchTerms(parsed));
      if (this.pendingScripts.delete(key)) this.arrivals.push([key, parsed.specifiers ?? []]);
    }
  }
}
