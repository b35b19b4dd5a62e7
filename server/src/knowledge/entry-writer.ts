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
import { knowledgeShelves, saveRecord } from './shelves';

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

type Known = Pick<KnowledgeEntry, 'id' | 'claim' | 'category' | 'scope' | 'status' | 'source'>;

const CONFIDENCE = { person: 1, agent: 0.8, model: 0.6 };
const OUTCOMES = { keep: 'kept', contradict: 'contradicted', supersede: 'superseded' } as const;
/** Syncing each file to disk would make a large import take minutes. */
const MAX_DURABLE = 20;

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
export async function captureAll(
  checkout: InitializedCheckout,
  targets: Target[],
  options: { withText: boolean },
): Promise<Evidence[]> {
  const evidence: Evidence[] = [];
  for (const target of new Map(targets.map((it) => [keyOf(placeOfTarget(checkout.index, it)), it])).values()) {
    evidence.push(await captureEvidence(checkout, target, options));
  }
  return evidence;
}

async function recordOf(checkout: InitializedCheckout, draft: EntryDraft): Promise<KnowledgeRecord> {
  const { category, origin, confidence = CONFIDENCE[origin] } = draft;
  const claim = redactSecrets(draft.claim.trim());
  const evidence = await captureAll(checkout, draft.targets, { withText: true });
  const scope = scopeOf(checkout, draft, evidence[0]?.repo ?? '');
  const now = new Date().toISOString();
  // Two teammates who record the same claim write the same file.
  const id = `k-${hashOf(JSON.stringify([wording(claim), branchesOf(scope), evidence.map(keyOf).sort()])).slice(0, 10)}`;
  return { id, claim, category, confidence, status: 'ACTIVE', origin, scope, createdAt: now, checkedAt: now, evidence };
}

class EntryWriter {
  private readonly shelves: TeamRecords<KnowledgeRecord>;
  private readonly byEvidence = new Map<string, Known[]>();
  private readonly byId = new Map<string, Known>();

  constructor(
    private readonly checkout: InitializedCheckout,
    entries: KnowledgeEntry[],
    private readonly durable: boolean,
  ) {
    this.shelves = knowledgeShelves(checkout);
    for (const entry of entries)
      if (entry.source === 'private' || entry.source === 'shared') this.remember({ ...entry }, entry.evidence);
  }

  write(record: KnowledgeRecord, draft: EntryDraft): WrittenEntry {
    const related = [...new Set(record.evidence.flatMap((it) => this.byEvidence.get(keyOf(it)) ?? []))].filter(
      ({ scope }) => branchesOf(scope) === branchesOf(record.scope),
    );
    const same = [...related, this.byId.get(record.id)].find((it) => it && wording(it.claim) === wording(record.claim));
    if (same) return this.repeat(same, record);

    // What must not be done, and what is so, do not contradict each other.
    const isRule = ({ category }: { category: Category }): boolean => category === 'constraints';
    const rivals = related.filter(
      (it) => (it.status === 'ACTIVE' || it.status === 'STALE') && isRule(it) === isRule(record),
    );
    const ids = rivals.map(({ id }) => id);
    // An entry that was edited keeps the id of its first wording.
    while (this.shelves.get(record.id)) record.id = `k-${hashOf(record.id).slice(0, 10)}`;
    if (ids.length && draft.onConflict === 'contradict') record.contradicts = ids;
    if (ids.length && draft.onConflict === 'supersede') record.supersedes = ids;
    const source = draft.private ? 'private' : this.shelves.defaultSource;
    saveRecord(this.shelves, record, source, this.durable);
    appendHistory(this.checkout.state, { event: 'knowledge-added', id: record.id, origin: record.origin });
    if (draft.onConflict !== 'keep') for (const rival of rivals) this.overrule(rival, record.id, draft.onConflict);
    this.remember({ ...record, status: 'ACTIVE', source }, record.evidence);
    return {
      id: record.id,
      created: true,
      conflicts: rivals.map(({ id, claim }) => ({ id, claim, outcome: OUTCOMES[draft.onConflict] })),
    };
  }

  /** To state a claim again is to confirm it, though a model cannot overrule whoever retired or contradicted it. */
  private repeat(known: Known, again: KnowledgeRecord): WrittenEntry {
    const { record, source } = this.shelves.get(known.id)!;
    const isOverruled = Boolean(record.retired ?? record.supersededBy ?? record.contradictedBy);
    const mayConfirm = again.origin !== 'model' || (record.origin === 'model' && !isOverruled);
    const keys = new Set(again.evidence.map(keyOf));
    const isBroader = again.origin !== 'model' && [...keys].some((key) => !this.byEvidence.get(key)?.includes(known));
    if (mayConfirm && (known.status !== 'ACTIVE' || isBroader)) {
      const evidence = [
        ...again.evidence,
        ...(known.status === 'ACTIVE' ? record.evidence.filter((it) => !keys.has(keyOf(it))) : []),
      ];
      const revived = { retired: undefined, supersededBy: undefined, contradictedBy: undefined };
      saveRecord(
        this.shelves,
        { ...record, ...revived, status: 'ACTIVE', checkedAt: again.checkedAt, evidence },
        source,
        this.durable,
      );
      appendHistory(this.checkout.state, { event: 'knowledge-confirmed', id: known.id });
      known.status = 'ACTIVE';
    }
    return { id: known.id, created: false, conflicts: [] };
  }

  private overrule(rival: Known, by: string, how: 'contradict' | 'supersede'): void {
    const { record, source } = this.shelves.get(rival.id)!;
    const link =
      how === 'supersede' ? { supersededBy: by } : { contradictedBy: [...(record.contradictedBy ?? []), by] };
    rival.status = how === 'supersede' ? 'SUPERSEDED' : 'STALE';
    saveRecord(this.shelves, { ...record, ...link, status: rival.status }, source, this.durable);
    appendHistory(this.checkout.state, { event: 'knowledge-conflict', id: rival.id, outcome: OUTCOMES[how], by });
  }

  private remember(known: Known, evidence: { repo: string; target: string }[]): void {
    this.byId.set(known.id, known);
    for (const key of evidence.map(keyOf)) this.byEvidence.set(key, [...(this.byEvidence.get(key) ?? []), known]);
  }
}
