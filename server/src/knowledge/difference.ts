import type { InitializedCheckout } from './checkout';
import { copyOf } from './evidence/capture';
import { committedCopy } from './evidence/committed';
import { findRecord, targetOf } from './revise';

export interface Difference {
  target: string;
  repo: string;
  path: string;
  stale: boolean;
  /** The commit that it was checked at. */
  commit?: string;
  /** Absent where neither the record nor git has the old code. */
  before?: string;
  /** Empty where it is gone. */
  after: string;
}

/** Each piece of a record's evidence as it was checked and as it is now, both redacted. */
export async function differencesOf(checkout: InitializedCheckout, id: string): Promise<Difference[]> {
  const { record, judged } = await findRecord(checkout, id);
  return Promise.all(
    judged.evidence.map(async (check, at) => {
      const { target, repo, path, stale } = check;
      const evidence = record.evidence[at]!;
      const now = targetOf(checkout.index, check);
      const before = evidence.text ?? (await committedCopy(checkout.project, { ...evidence, repo }));
      return { target, repo, path, stale, commit: evidence.commit, before, after: now ? copyOf(checkout, now) : '' };
    }),
  );
}
