import * as z from 'zod';
import { resolveTarget } from '../../graph/questions/find-target';
import { UserError } from '../../model/errors';
import { type Category, KNOWLEDGE_CATEGORIES } from '../../model/knowledge';
import type { CallOptions } from '../../model/progress';
import { isJsonObject } from '../../platform/state-format';
import { redactSecrets } from '../../text/redact';
import { shorten } from '../../text/shorten';
import type { InitializedCheckout } from '../checkout';
import { type EntryDraft, writeEntries, type WrittenEntry } from '../entry-writer';
import { captureEvidence } from '../evidence/capture';

export const ANALYSED_CATEGORIES = ['architecture', 'workflows', 'business'] as const;
export const MAX_PROPOSALS = 20;

export interface Acceptance {
  entries: WrittenEntry[];
  dropped: { claim: string; reason: string }[];
}

export interface AcceptOptions extends CallOptions {
  categories?: readonly Category[];
  onConflict?: EntryDraft['onConflict'];
}

/** Records what a model proposed, trusting nothing of it. */
export async function acceptProposals(
  checkout: InitializedCheckout,
  proposals: readonly unknown[],
  { categories = KNOWLEDGE_CATEGORIES, onConflict = 'keep', ...call }: AcceptOptions = {},
): Promise<Acceptance> {
  const schema = z.object({
    claim: z.string().trim().min(1).max(2000),
    category: z.enum(categories),
    evidence: z.array(z.string().min(1).max(1000)).min(1).max(10),
    confidence: z.number().min(0).max(1).optional(),
  });
  const drafts: EntryDraft[] = [];
  const dropped: Acceptance['dropped'] = [];
  for (const proposal of proposals) {
    const claim = isJsonObject(proposal) && typeof proposal.claim === 'string' ? proposal.claim : '';
    const drop = (reason: string): void => void dropped.push({ claim: shorten(redactSecrets(claim), 200), reason });
    const { data, error } = schema.safeParse(proposal);
    if (!data)
      drop(
        `It does not fit the schema (${error.issues.map(({ path }) => path.join('.') || 'not an object').join(', ')}).`,
      );
    else if (drafts.length >= MAX_PROPOSALS) drop(`Only ${MAX_PROPOSALS} are taken at a time.`);
    else {
      try {
        const { evidence, ...rest } = data;
        const targets = evidence.map((text) => resolveTarget(checkout.index, text));
        // Lines may exist and still hold nothing, which must cost this proposal alone.
        for (const target of targets) if (target.kind === 'lines') await captureEvidence(checkout, target);
        drafts.push({ ...rest, targets, origin: 'model', onConflict });
      } catch (problem) {
        if (!(problem instanceof UserError)) throw problem;
        drop(problem.problem);
      }
    }
  }
  return { entries: drafts.length ? await writeEntries(checkout, drafts, call) : [], dropped };
}
