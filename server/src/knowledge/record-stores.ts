import { type DecisionRecord, KNOWLEDGE_CATEGORIES, type KnowledgeRecord, type PinnedRecord } from '../model/knowledge';
import { type TeamRecord, TeamRecords } from '../store/team-records';
import type { Checkout } from './checkout';
import { decisionSchema, knowledgeSchema } from './record-schemas';

/** Begins the id of every derived entry, whose files are a view and no records. */
export const DERIVED_PREFIX = 'derived-';

/** An import or a branch switch can write thousands of records, which are then not synced to disk one by one. */
export const MAX_DURABLE = 20;

export function knowledgeStore({ project, state }: Checkout): TeamRecords<KnowledgeRecord> {
  return new TeamRecords(project, state, { dir: 'knowledge', folders: KNOWLEDGE_CATEGORIES, schema: knowledgeSchema });
}

export function decisionStore({ project, state }: Checkout): TeamRecords<DecisionRecord> {
  return new TeamRecords(project, state, { dir: 'decisions', schema: decisionSchema });
}

/** Writes a record, without what belongs to one machine if the team shares it. The caller holds the records' lock. */
export function saveRecord<T extends PinnedRecord & { category?: string }>(
  store: TeamRecords<T>,
  record: T,
  source: TeamRecord<T>['source'],
  durable = true,
): void {
  const stored =
    source === 'private'
      ? record
      : { ...record, status: undefined, evidence: record.evidence.map((it) => ({ ...it, text: undefined })) };
  store.put(stored, source, { folder: record.category, durable });
}
