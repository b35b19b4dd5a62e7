import { join } from 'node:path';
import type { Decision, DecisionRecord, Knowledge, KnowledgeEntry, KnowledgeRecord } from '../model/knowledge';
import { writeFileAtomic } from '../platform/atomic-file';
import { unlessReadOnly } from '../platform/file-errors';
import { readTextIfPresent } from '../platform/files';
import { parseJsonObject } from '../platform/state-format';
import { VERSION } from '../platform/version';
import type { RecordProblem } from '../store/records';
import type { TeamRecord } from '../store/team-records';
import { hashOf } from '../text/hash';
import { compareText } from '../text/order';
import { type Checkout, headsOf } from './checkout';
import type { Judge, Verdicts } from './judge';
import { decisionStore, knowledgeStore } from './record-stores';

export interface CurrentKnowledge extends Knowledge {
  /** Changes with the index, the records, the branches and the configuration. */
  revision: string;
}

interface Records {
  stamp: string;
  entries: TeamRecord<KnowledgeRecord>[];
  decisions: TeamRecord<DecisionRecord>[];
  problems: RecordProblem[];
}

/** The checkout that this process asked about last. A long-lived host thus reads nothing again on a save. */
let last: { folder: string; records?: Records; verdicts?: Verdicts; knowledge: CurrentKnowledge } | undefined;

/** Every entry, constraint and decision as it stands now. While nothing has changed it loads no parser and runs no git. */
export async function currentKnowledge(checkout: Checkout): Promise<CurrentKnowledge> {
  const { project, index, state } = checkout;
  const stamp = hashOf(knowledgeStore(checkout).stamp() + decisionStore(checkout).stamp());
  const branches = [...headsOf(checkout).values()].map((head) => head?.branch);
  const revision = hashOf(JSON.stringify([VERSION, index.version, stamp, branches, project]));
  const folder = state && join(state.stateDir, 'cache');
  const held = last && last.folder === folder ? last : undefined;
  if (held?.knowledge.revision === revision) return held.knowledge;
  const cached = folder && !held ? readCache<CurrentKnowledge>(folder, 'knowledge') : undefined;
  if (folder && cached?.revision === revision) return (last = { folder, knowledge: cached }).knowledge;

  const [{ Judge }, { deriveKnowledge }, { readAdrs }] = await Promise.all([
    import('./judge'),
    import('./derived'),
    import('./adr'),
  ]);
  const records = held?.records?.stamp === stamp ? held.records : readRecords(checkout, stamp);
  const judge = new Judge(checkout, held?.verdicts ?? (folder ? readCache<Verdicts>(folder, 'verdicts') : undefined));
  const knowledge: CurrentKnowledge = {
    revision,
    entries: [...(await judgeEntries(judge, records.entries)), ...deriveKnowledge(checkout)],
    decisions: linkSuccessors([...(await judgeDecisions(judge, records.decisions)), ...readAdrs(checkout)]),
    problems: records.problems,
  };
  if (!folder) return knowledge;
  last = { folder, records, verdicts: judge.verdicts, knowledge };
  // Any whole cache is right for its revision, so writers need no lock.
  writeCache(folder, 'verdicts', judge.verdicts);
  writeCache(folder, 'knowledge', knowledge);
  return knowledge;
}

/** The recorded entries and decisions as another state of the index would have them. Nothing is cached. */
export async function recordsJudgedAt(checkout: Checkout): Promise<Pick<Knowledge, 'entries' | 'decisions'>> {
  const { Judge } = await import('./judge');
  const { entries, decisions } = readRecords(checkout, '');
  const judge = new Judge(checkout, undefined);
  return { entries: await judgeEntries(judge, entries), decisions: await judgeDecisions(judge, decisions) };
}

function readRecords(checkout: Checkout, stamp: string): Records {
  const entries = knowledgeStore(checkout).list();
  const decisions = decisionStore(checkout).list();
  const oldestFirst = (a: TeamRecord<KnowledgeRecord | DecisionRecord>, b: typeof a): number =>
    compareText(a.record.createdAt, b.record.createdAt);
  return {
    stamp,
    entries: entries.records.filter(({ record }) => record.origin !== 'derived').sort(oldestFirst),
    decisions: decisions.records.filter(({ record }) => record.origin !== 'derived').sort(oldestFirst),
    problems: [...new Map([...entries.problems, ...decisions.problems].map((it) => [it.path, it])).values()],
  };
}

async function judgeEntries(judge: Judge, stored: TeamRecord<KnowledgeRecord>[]): Promise<KnowledgeEntry[]> {
  const standing = new Map(stored.filter(({ record }) => !record.retired).map(({ record }) => [record.id, record]));
  const entries: KnowledgeEntry[] = [];
  for (const it of stored) {
    const { claim, category, confidence, contradicts, contradictedBy } = it.record;
    const { id, ...judged } = await judge.judge(it);
    const entry: KnowledgeEntry = { id, claim, category, confidence, ...judged, contradicts, contradictedBy };
    const rivals = (contradictedBy ?? []).flatMap((other) => standing.get(other) ?? []);
    if (rivals.length > 0 && entry.applies && (entry.status === 'ACTIVE' || entry.status === 'STALE')) {
      entry.status = 'STALE';
      entry.reason = [...rivals.map((rival) => `Contradicted by ${rival.id}: "${rival.claim}".`), entry.reason ?? '']
        .join(' ')
        .trim();
    }
    entries.push(entry);
  }
  return entries;
}

async function judgeDecisions(judge: Judge, stored: TeamRecord<DecisionRecord>[]): Promise<Decision[]> {
  const decisions: Decision[] = [];
  for (const it of stored) {
    const { title, decision, context, alternatives, consequences } = it.record;
    const { id, ...judged } = await judge.judge(it);
    decisions.push({ id, title, decision, context, alternatives, consequences, ...judged });
  }
  return decisions;
}

/** An ADR file, or another project's record, is not ours to rewrite: only its successor holds the link. */
function linkSuccessors(decisions: Decision[]): Decision[] {
  const successors = new Map(decisions.flatMap(({ id, supersedes = [] }) => supersedes.map((old) => [old, id])));
  return decisions.map((it) => {
    const supersededBy = successors.get(it.id);
    if (supersededBy === undefined || it.status === 'RETIRED') return it;
    return { ...it, status: 'SUPERSEDED', supersededBy, reason: `Superseded by ${supersededBy}.` };
  });
}

function readCache<T>(folder: string, name: string): T | undefined {
  const file = parseJsonObject(readTextIfPresent(join(folder, `${name}.json`)));
  return file?.version === VERSION ? (file.value as T) : undefined;
}

function writeCache(folder: string, name: string, value: object): void {
  unlessReadOnly(() => writeFileAtomic(join(folder, `${name}.json`), JSON.stringify({ version: VERSION, value })));
}
