import type { ReferenceKind } from './references';

/** Why a reference is dead. */
export interface Verdict {
  kind: ReferenceKind;
  /** The commit that removed it, where that is known. */
  commit?: string;
  /** What to write instead, where it was moved or renamed. */
  replacement?: string;
}
