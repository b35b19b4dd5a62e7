import type { FileKey } from '../../model/ids';

/** A reason to run a file. The lower its rank, the surer it is. */
export interface TestPick {
  key: FileKey;
  rank: number;
  reason: string;
}

/** A chain's depth is added to the rank of its kind. */
export const RANK = { itself: 0, static: 1, named: 3.5, inferred: 4, beside: 50, all: 100 };
