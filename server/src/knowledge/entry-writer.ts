import type { Target } from '../graph/questions/target';
import type { Evidence } from '../model/evidence';
import type { Category, KnowledgeEntry, KnowledgeRecord, Origin } from '../model/knowledge';
import type { CallOptions } from '../model/progress';
import { withLock } from '../platform/lock';
import { appendHistory } from '../store/history';
import type { TeamRecords } from '../store/team-records';
import { hashOf } from '../text/hash';
import { redactSecrets } from '../text/redact';
import type { InitializedCheckout } from './checkout';
import { currentKnowledge } from './current';
import { captureEvidence } from './evidence/capture';
import { placeOfTarget } from './evidence/verdict';
import { publishKnowledge } from './publish';
import { branchesOf, type ScopeInput, scopeOf } from './scope';
import { knowledgeStore, MAX_DURABLE, saveRecord } from './record-stores';

export interface EntryDraft extends ScopeInput {
  claim: string;
  targets: Target[];
  category: Category;
  origin: Exclude<Origin, 'derived'>;
  confidence?: number;
  /** What becomes of a different claim on the same evidence. */
  onConflict: 'keep' | 'contradict' | 'supersede';
  /** Keeps it out of the team's folder. */
  private?: boolean;
}

export interface WrittenEntry {
  id: string;
  /** False where the same claim was there already. */
  created: boolean;
  /** The other claims on the same evidence, and what became of each. */
  conflicts: { id: string; claim: string; outcome: 'kept' | 'contradicted' | 'superseded' }[];
}

type Known = Pick<KnowledgeEntry, 'id' | 'claim' | 'category' | 'scope' | 'status' | 'source'> & {
  /** Where each piece is now. */
  evidence: { repo: string; target: string }[];
};

const CONFIDENCE = { person: 1, agent: 0.8, model: 0.6 };
const OUTCOMES = { keep: 'kept', contradict: 'contradicted', supersede: 'superseded' } as const;

const wording = (claim: string): string =>
  claim
    .normalize('NFC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[. ]+$/, '')
    .trim();
const keyOf = ({ repo, target }: { repo: string; target: string }): string => `${repo} ${target}`;

/** Records claims, in order. Every draft is pinned before the first is written, so a bad one leaves nothing behind. */
export async function writeEntries(
  checkout: InitializedCheckout,
  drafts: EntryDraft[],
  call: CallOptions = {},
): Promise<WrittenEntry[]> {
  const records: KnowledgeRecord[] = [];
  for (const draft of drafts) {
    call.signal?.throwIfAborted();
    records.push(await recordOf(checkout, draft));
    if (drafts.length > MAX_DURABLE) call.onProgress?.({ phase: 'import', done: records.length, total: drafts.length });
  }
  const write = async (): Promise<WrittenEntry[]> => {
    const writer = new EntryWriter(checkout, (await currentKnowledge(checkout)).entries, drafts.length <= MAX_DURABLE);
    return records.map((record, at) => writer.write(record, drafts[at]!));
  };
  const written = await withLock(checkout.state.recordsDir, write, call);
  await publishKnowledge(checkout, call);
  return written;
}

/** Pins each target once. */
export async function captureAll(checkout: InitializedCheckout, targets: Target[]): Promise<Evidence[]> {
  const evidence: Evidence[] = [];
  for (const target of new Map(targets.map((it) => [keyOf(placeOfTarget(checkout.index, it)), it])).values()) {
    evidence.push(await captureEvidence(checkout, target, { withText: true }));
  }
  return evidence;
}

async function recordOf(checkout: InitializedCheckout, draft: EntryDraft): Promise<KnowledgeRecord> {
  const { category, origin, confidence = CONFIDENCE[origin] } = draft;
  const claim = redactSecrets(draft.claim.trim());
  const evidence = await captureAll(checkout, draft.targets);
  const scope = scopeOf(checkout, draft, evidence[0]?.repo ?? '');
  const now = new Date().toISOString();
  // Two teammates who record the same claim write the same file.
  const id = `k-${hashOf(JSON.stringify([wording(claim), branchesOf(scope), evidence.map(keyOf).sort()])).slice(0, 10)}`;
  return { id, claim, category, confidence, status: 'ACTIVE', origin, scope, createdAt: now, checkedAt: now, evidence };
}

class EntryWriter {
  private readonly store: TeamRecords<KnowledgeRecord>;
  private readonly byEvidence = new Map<string, Known[]>();
  private readonly byId = new Map<string, Known>();

  constructor(
    private readonly checkout: InitializedCheckout,
    entries: KnowledgeEntry[],
    private readonly durable: boolean,
  ) {
    this.store = knowledgeStore(checkout);
    for (const entry of entries)
      if (entry.source === 'private' || entry.source === 'shared') this.remember({ ...entry });
  }

  write(record: KnowledgeRecord, draft: EntryDraft): WrittenEntry {
    const related = [...new Set(record.evidence.flatMap((it) => this.byEvidence.get(keyOf(it)) ?? []))].filter(
      ({ scope }) => branchesOf(scope) === branchesOf(record.scope),
    );
    const same = [...related, this.byId.get(record.id)].find((it) => it && wording(it.claim) === wording(record.claim));
    const next = same ? this.restated(same, record) : this.withFreeId(record);
    if (!next) return { id: same!.id, created: false, conflicts: [] };
    const source = same?.source === 'shared' || (!same && !draft.private) ? this.store.defaultSource : 'private';

    // What must not be done, and what is so, do not contradict each other.
    const isRule = ({ category }: { category: Category }): boolean => category === 'constraints';
    const rivals = related.filter(
      (it) => it !== same && (it.status === 'ACTIVE' || it.status === 'STALE') && isRule(it) === isRule(next),
    );
    // The team's record must not point at one that only this user has.
    const overruled = rivals.filter(
      (it) => draft.onConflict !== 'keep' && (source === 'shared' || it.source === 'private'),
    );
    const link = draft.onConflict === 'supersede' ? 'supersedes' : 'contradicts';
    if (overruled.length > 0) next[link] = [...new Set([...(next[link] ?? []), ...overruled.map(({ id }) => id)])];
    saveRecord(this.store, next, source, this.durable);
    appendHistory(this.checkout.state, {
      event: same ? 'knowledge-confirmed' : 'knowledge-added',
      id: next.id,
      origin: record.origin,
    });
    for (const rival of overruled) this.overrule(rival, next.id, link === 'supersedes' ? 'supersede' : 'contradict');
    if (same) same.status = 'ACTIVE';
    else this.remember({ ...next, status: 'ACTIVE', source });
    const conflicts = rivals.map((it) => ({
      id: it.id,
      claim: it.claim,
      outcome: OUTCOMES[overruled.includes(it) ? draft.onConflict : 'keep'],
    }));
    return { id: next.id, created: !same, conflicts };
  }

  /** An entry that was edited keeps the id of its first wording. */
  private withFreeId(record: KnowledgeRecord): KnowledgeRecord {
    let { id } = record;
    while (this.store.get(id)) id = `k-${hashOf(id).slice(0, 10)}`;
    return { ...record, id };
  }

  /** To state a claim again is to confirm it on that evidence. Undefined where that changes nothing. */
  private restated(known: Known, again: KnowledgeRecord): KnowledgeRecord | undefined {
    const { record } = this.store.get(known.id)!;
    const isOverruled = Boolean(record.retired ?? record.supersededBy ?? record.contradictedBy);
    // A model can neither vouch for another's claim nor bring back one that was overruled.
    if (again.origin === 'model' && (record.origin !== 'model' || isOverruled)) return undefined;
    const keys = again.evidence.map(keyOf);
    if (known.status === 'ACTIVE' && keys.every((key) => known.evidence.some((it) => keyOf(it) === key)))
      return undefined;
    // A piece may have moved since it was pinned, so its present place decides whether it is named again.
    const isKept = (_: unknown, at: number): boolean => !keys.includes(keyOf(known.evidence[at]!));
    const evidence = [...again.evidence, ...record.evidence.filter(isKept)];
    known.evidence = [...again.evidence, ...known.evidence.filter(isKept)];
    const revived = { retired: undefined, supersededBy: undefined, contradictedBy: undefined };
    return { ...record, ...revived, status: 'ACTIVE', checkedAt: again.checkedAt, evidence };
  }

  private overrule(rival: Known, by: string, how: 'contradict' | 'supersede'): void {
    const { record, source } = this.store.get(rival.id)!;
    const link =
      how === 'supersede'
        ? { supersededBy: by }
        : { contradictedBy: [...new Set([...(record.contradictedBy ?? []), by])] };
    rival.status = how === 'supersede' ? 'SUPERSEDED' : 'STALE';
    saveRecord(this.store, { ...record, ...link, status: rival.status }, source, this.durable);
    appendHistory(this.checkout.state, { event: 'knowledge-conflict', id: rival.id, outcome: OUTCOMES[how], by });
  }

  private remember(known: Known): void {
    this.byId.set(known.id, known);
    for (const key of known.evidence.map(keyOf)) this.byEvidence.set(key, [...(this.byEvidence.get(key) ?? []), known]);
  }
}
