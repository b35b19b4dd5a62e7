import type { Evidence } from '../model/evidence';
import {
  type DecisionRecord,
  KNOWLEDGE_CATEGORIES,
  type KnowledgeRecord,
  ORIGINS,
  type PinnedRecord,
  SCOPE_KINDS,
} from '../model/knowledge';
import { hasTexts, isJsonObject } from '../platform/state-format';
import { type TeamRecord, TeamRecords } from '../store/team-records';
import type { Checkout } from './checkout';

/** Begins the id of every derived entry, whose files are a view and no records. */
export const DERIVED_PREFIX = 'derived-';

/** An import or a branch switch can write thousands of records, which are then not synced to disk one by one. */
export const MAX_DURABLE = 20;

type Json = Record<string, unknown>;

const isTextList = (value: unknown): boolean => Array.isArray(value) && value.every((it) => typeof it === 'string');
const isOneOf = (all: readonly string[], value: unknown): boolean => all.includes(value as string);
const isSymbolMark = (value: unknown): boolean => hasTexts(value, 'name', 'qualifiedName', 'kind', 'shape', 'existing');
const isFileMark = (value: unknown): boolean => hasTexts(value, 'shape', 'lead', 'existing');
const isTable = (it: Json): boolean =>
  hasTexts(it, 'table') &&
  isJsonObject(it.columns) &&
  Object.values(it.columns).every((column) => hasTexts(column, 'traits'));

const HAS_MARKS: Record<Evidence['kind'], (evidence: Json) => boolean> = {
  symbol: (it) => isSymbolMark(it.symbol) && hasTexts(it, 'signature'),
  file: (it) => isFileMark(it.file),
  range: (it) =>
    isFileMark(it.file) &&
    hasTexts(it.window, 'head') &&
    Number.isInteger(it.window.length) &&
    (it.within === undefined || isSymbolMark(it.within)),
  route: (it) => hasTexts(it, 'method', 'pattern') && isTextList(it.middleware),
  table: isTable,
  column: isTable,
};

function isEvidence(value: unknown): value is Evidence {
  return (
    hasTexts(value, 'kind', 'repo', 'path', 'target', 'fingerprint') &&
    [value.line, value.endLine].every(Number.isInteger) &&
    (value.commit === undefined || (typeof value.commit === 'string' && /^[0-9a-f]{7,64}$/.test(value.commit))) &&
    (value.callees === undefined || isJsonObject(value.callees)) &&
    Object.hasOwn(HAS_MARKS, value.kind as string) &&
    HAS_MARKS[value.kind as Evidence['kind']](value)
  );
}

function isPinned(value: Json): boolean {
  const { scope, evidence } = value;
  return (
    hasTexts(value, 'id') &&
    isOneOf(ORIGINS, value.origin) &&
    isJsonObject(scope) &&
    isOneOf(SCOPE_KINDS, scope.kind) &&
    (scope.kind === 'PROJECT' ||
      scope.kind === 'REPOSITORY' ||
      (typeof scope.branch === 'string' && scope.branch !== '')) &&
    Array.isArray(evidence) &&
    evidence.length > 0 &&
    (value.origin === 'derived' || evidence.every(isEvidence)) &&
    [value.supersedes, value.contradicts, value.contradictedBy].every((ids) => ids === undefined || isTextList(ids))
  );
}

export function knowledgeShelves({ project, state }: Checkout): TeamRecords<KnowledgeRecord> {
  return new TeamRecords(project, state, {
    dir: 'knowledge',
    folders: KNOWLEDGE_CATEGORIES,
    isValid: (value): value is Json & KnowledgeRecord =>
      isPinned(value) &&
      hasTexts(value, 'claim') &&
      isOneOf(KNOWLEDGE_CATEGORIES, value.category) &&
      typeof value.confidence === 'number',
  });
}

export function decisionShelves({ project, state }: Checkout): TeamRecords<DecisionRecord> {
  return new TeamRecords(project, state, {
    dir: 'decisions',
    isValid: (value): value is Json & DecisionRecord =>
      isPinned(value) &&
      hasTexts(value, 'title', 'decision', 'context') &&
      isTextList(value.consequences) &&
      Array.isArray(value.alternatives) &&
      value.alternatives.every((it) => hasTexts(it, 'option', 'rejectedBecause')),
  });
}

/** Writes a record, without what belongs to one machine if the team shares it. The caller holds the records' lock. */
export function saveRecord<T extends PinnedRecord & { category?: string }>(
  shelves: TeamRecords<T>,
  record: T,
  source: TeamRecord<T>['source'],
  durable = true,
): void {
  const stored =
    source === 'private'
      ? record
      : { ...record, status: undefined, evidence: record.evidence.map((it) => ({ ...it, text: undefined })) };
  shelves.put(stored, source, { folder: record.category, durable });
}
