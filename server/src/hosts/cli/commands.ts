import { allowEngineTuning } from '../../platform/engine-tuning';
import type * as Responder from '../hook/respond';

// A hook with nothing to answer does not load this module.
allowEngineTuning();

export async function runCommand(args: string[]): Promise<number> {
  // A reader such as `head` may close the pipe early: it has what it wanted.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error;
    });
  }
  return (await import('./program')).runCli(args);
}

export function loadResponder(): Promise<typeof Responder> {
  return import('../hook/respond');
}
