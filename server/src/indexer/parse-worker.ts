import { type MessagePort, workerData } from 'node:worker_threads';
import { byUrgency, claimBatches, jobsAt, type SharedJobs } from './parse-claims';
import { parseFiles, withSearchTerms } from './parse-file';

async function work({ shared, port }: { shared: SharedJobs; port: MessagePort }): Promise<void> {
  for (const batch of claimBatches(shared, byUrgency(shared))) {
    const parsed = await parseFiles(jobsAt(shared, batch));
    port.postMessage(Atomics.load(shared.isWaiting, 0) ? parsed : parsed.map(withSearchTerms));
  }
}

void work(workerData as Parameters<typeof work>[0]);
