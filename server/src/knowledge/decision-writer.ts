import type { Target } from '../graph/questions/target';
import { UserError } from '../model/errors';
import type { DecisionRecord, DecisionText, Origin } from '../model/knowledge';
import type { CallOptions } from '../model/progress';
import { withLock } from '../platform/lock';
import { appendHistory } from '../store/history';
import { hashOf } from '../text/hash';
import { redactSecrets } from '../text/redact';
import type { InitializedCheckout } from './checkout';
import { currentKnowledge } from './current';
import { captureAll } from './entry-writer';
import { publishKnowledge } from './publish';
import { branchesOf, type ScopeInput, scopeOf } from './scope';
import { decisionStore, saveRecord } from './record-stores';

export interface DecisionDraft extends DecisionText, ScopeInput {
  targets: Target[];
  origin: Exclude<Origin, 'derived'>;
  supersedes?: string;
  private?: boolean;
}

export interface WrittenDecision {
  id: string;
  /** False where the same decision was there already. */
  created: boolean;
  supersedes?: string;
}

export async function writeDecision(
  checkout: InitializedCheckout,
  draft: DecisionDraft,
  call: CallOptions = {},
): Promise<WrittenDecision> {
  const { origin, supersedes } = draft;
  const text = redacted(draft);
  const evidence = await captureAll(checkout, draft.targets);
  const scope = scopeOf(checkout, draft, evidence[0]?.repo ?? '');
  const id = `d-${hashOf(JSON.stringify([text, branchesOf(scope), supersedes, evidence.map((it) => [it.repo, it.target])])).slice(0, 10)}`;
  const now = new Date().toISOString();
  const record: DecisionRecord = {
    id,
    ...text,
    status: 'ACTIVE',
    origin,
    scope,
    createdAt: now,
    checkedAt: now,
    evidence,
  };

  const write = async (): Promise<boolean> => {
    const store = decisionStore(checkout);
    if (store.get(id)) return false;
    if (supersedes !== undefined) await refuseUnlessStanding(checkout, supersedes);
    saveRecord(
      store,
      { ...record, supersedes: supersedes === undefined ? undefined : [supersedes] },
      draft.private ? 'private' : store.defaultSource,
    );
    const old = supersedes === undefined ? undefined : store.get(supersedes);
    // The team's record must not point at a successor that only this user has.
    if (old?.source === 'private' || (old?.source === 'shared' && !draft.private))
      saveRecord(store, { ...old.record, supersededBy: id }, old.source);
    appendHistory(checkout.state, { event: 'decision-added', id, supersedes });
    return true;
  };
  const created = await withLock(checkout.state.recordsDir, write, call);
  await publishKnowledge(checkout, call);
  return { id, created, supersedes };
}

async function refuseUnlessStanding(checkout: InitializedCheckout, id: string): Promise<void> {
  const old = (await currentKnowledge(checkout)).decisions.find((it) => it.id === id);
  if (!old) throw new UserError('not-found', `There is no decision ${id}.`, '`decision list` shows the ids.');
  if (old.supersededBy)
    throw new UserError('refused', `${id} is superseded already, by ${old.supersededBy}.`, 'Supersede that one.');
}

function redacted({ title, decision, context, alternatives, consequences }: DecisionText): DecisionText {
  return {
    title: redactSecrets(title),
    decision: redactSecrets(decision),
    context: redactSecrets(context),
    alternatives: alternatives.map((it) => ({
      option: redactSecrets(it.option),
      rejectedBecause: redactSecrets(it.rejectedBecause),
    })),
    consequences: consequences.map((it) => redactSecrets(it)),
  };
}
