import type { ParseJob } from './parse-file';

const BATCH_BYTES = 40_000;
const BATCH_FILES = 50;

/** A list of jobs that several threads work through. Each job has a flag in shared memory, set by whoever takes it. */
export interface SharedJobs {
  jobs: readonly ParseJob[];
  claims: Int32Array;
}

export function claim({ claims }: SharedJobs, index: number): boolean {
  return Atomics.exchange(claims, index, 1) === 0;
}

/** Those of `indexes` that no other thread has taken by the time that they are asked for, a few at a time. */
export function* claimBatches(shared: SharedJobs, indexes: Iterable<number>): Generator<number[]> {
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
