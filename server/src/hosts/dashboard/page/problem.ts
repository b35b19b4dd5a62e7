import { messageOf } from '../../../model/errors';
import { element } from './dom';

/** Where the page shows its latest error. */
export const problem = element('p', { role: 'alert' });

export function attempt(work: () => Promise<unknown>): void {
  problem.textContent = '';
  work().catch((error: unknown) => (problem.textContent = messageOf(error)));
}
