import type { ReferenceKind } from './references';

/** Why a reference is dead. */
export interface Verdict {
  kind: ReferenceKind;
  /** Its whole name, where the document gives only a part. */
  subject?: string;
  /** The commit that removed it, where that is known. */
  commit?: string;
  /** What to write instead, where it was moved or renamed. */
  replacement?: string;
}
