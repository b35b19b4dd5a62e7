import { keyOf, type Location } from '../../model/ids';
import type { Change } from '../change';

/** Something that is required, and a place that does not give it. */
export interface Lack {
  subject: string;
  /** The route, or `The table`. */
  requirer: string;
  at: Location;
  /** The name that it had, and that is still given. */
  formerly?: string;
  /** What is given for it, as JSON, where that is refused. */
  refused?: string;
}

/** Those that the same file did not have already. */
export function newAmong(change: Change, now: Lack[], old: () => Lack[]): Lack[] {
  const known = new Set(
    now.length > 0 ? old().map(({ subject, at }) => `${subject} ${change.fileNow(keyOf(at))}`) : [],
  );
  return now.filter(({ subject, at }) => !known.has(`${subject} ${keyOf(at)}`));
}
