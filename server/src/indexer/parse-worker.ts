import { parentPort } from 'node:worker_threads';
import { parseFiles, type ParseJob } from './parse-file';

/** Batches are answered in the order in which they came. */
let answered = Promise.resolve();

parentPort?.on('message', (jobs: ParseJob[]) => {
  answered = answered.then(async () => parentPort?.postMessage(await parseFiles(jobs)));
});
