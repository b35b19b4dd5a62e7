import { type MessagePort, workerData } from 'node:worker_threads';
import { byUrgency, claimBatches, jobsAt, type SharedJobs } from './parse-claims';
import { parseFiles } from './parse-file';

async function work({ shared, port }: { shared: SharedJobs; port: MessagePort }): Promise<void> {
  for (const batch of claimBatches(shared, byUrgency(shared)))
    port.postMessage(await parseFiles(jobsAt(shared, batch)));
}

void work(workerData as Parameters<typeof work>[0]);
