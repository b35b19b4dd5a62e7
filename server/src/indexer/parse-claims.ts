import type { ParseJob } from './parse-file';

/** Small, as a worker learns what is urgent only from the answers to what it has sent. */
const BATCH_BYTES = 20_000;
const BATCH_FILES = 50;

/** A list of jobs that several threads work through. Each job has a flag in shared memory, set by whoever takes it. */
export interface SharedJobs {
  jobs: readonly ParseJob[];
  claims: Int32Array;
  /** How many jobs are wanted before the others, and then their indexes. Only the main thread writes it. */
  urgent: Int32Array;
  /** One flag, set while the main thread waits for a worker and so has time for search terms. */
  isWaiting: Int32Array;
}

export function share(jobs: readonly ParseJob[]): SharedJobs {
  const numbers = (count: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * count));
  return { jobs, claims: numbers(jobs.length), urgent: numbers(jobs.length + 1), isWaiting: numbers(1) };
}

/** At most once for each job. */
export function markUrgent({ urgent }: SharedJobs, index: number): void {
  const count = Atomics.load(urgent, 0) + 1;
  Atomics.store(urgent, count, index);
  Atomics.store(urgent, 0, count);
}

/** Every job's index. Urgent ones come first, the latest first, which follows a chain of imports to its end. */
export function* byUrgency({ jobs, urgent }: SharedJobs): Generator<number> {
  const stack: number[] = [];
  for (let [next, read] = [0, 0]; next < jobs.length;) {
    while (read < Atomics.load(urgent, 0)) stack.push(Atomics.load(urgent, ++read));
    yield stack.pop() ?? next++;
  }
}

export function claim({ claims }: SharedJobs, index: number): boolean {
  return Atomics.exchange(claims, index, 1) === 0;
}

/** Those of `indexes` that no other thread has taken by the time that they are asked for, a few at a time. */
export function* claimBatches(shared: SharedJobs, indexes: Iterable<number>): Generator<number[], undefined> {
  let batch: number[] = [];
  let bytes = 0;
  for (const index of indexes) {
    if (!claim(shared, index)) continue;
    bytes += shared.jobs[index]?.[0].size ?? 0;
    if (batch.push(index) < BATCH_FILES && bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

export function jobsAt({ jobs }: SharedJobs, indexes: readonly number[]): ParseJob[] {
  return indexes.map((index) => jobs[index] as ParseJob);
}
