import { allowEngineTuning } from '../../platform/engine-tuning';
import type * as Responder from '../hook/respond';

// The build makes a file of this module, so that a hook with nothing to answer does not read it.
allowEngineTuning();

export async function runCommand(args: string[]): Promise<number> {
  return (await import('./program')).runCli(args);
}

export function loadResponder(): Promise<typeof Responder> {
  return import('../hook/respond');
}
