import type { Evidence, EvidenceCheck } from './evidence';

export const KNOWLEDGE_CATEGORIES = [
  'architecture',
  'modules',
  'workflows',
  'business',
  'constraints',
  'shared',
  'branches',
] as const;
export const STATUSES = ['ACTIVE', 'STALE', 'SUPERSEDED', 'RETIRED'] as const;
export const ORIGINS = ['derived', 'person', 'agent', 'model'] as const;
export const SCOPE_KINDS = ['PROJECT', 'REPOSITORY', 'BRANCH', 'CLIENT'] as const;

export type Category = (typeof KNOWLEDGE_CATEGORIES)[number];
export type Status = (typeof STATUSES)[number];
export type Origin = (typeof ORIGINS)[number];

export interface RecordScope {
  kind: (typeof SCOPE_KINDS)[number];
  repo?: string;
  /** A branch's name or, for a client, a glob of them. */
  branch?: string;
  client?: string;
}

/** What knowledge and decisions have in common, as stored. */
export interface PinnedRecord {
  id: string;
  origin: Origin;
  scope: RecordScope;
  evidence: Evidence[];
  createdAt: string;
  checkedAt: string;
  /** The main checkout's, for those who read the files. Shared records have none. */
  status?: Status;
  retired?: { at: string; reason?: string };
  supersedes?: string[];
  supersededBy?: string;
}

/** A constraint is an entry of the category `constraints`, whose claim says what must not be done. */
export interface KnowledgeRecord extends PinnedRecord {
  claim: string;
  category: Category;
  /** From 0 to 1. */
  confidence: number;
  contradicts?: string[];
  contradictedBy?: string[];
}

export interface Alternative {
  option: string;
  rejectedBecause: string;
}

export interface DecisionText {
  title: string;
  decision: string;
  context: string;
  alternatives: Alternative[];
  consequences: string[];
}

export interface DecisionRecord extends PinnedRecord, DecisionText {}

/** `external` is another project's shared folder, and `adr` a Markdown file; neither is ever written. */
export type RecordSource = 'private' | 'shared' | 'external' | 'derived' | 'adr';

/** A record as it stands in one checkout. */
export interface JudgedRecord {
  id: string;
  status: Status;
  origin: Origin;
  scope: RecordScope;
  source: RecordSource;
  /** False where it is only reference material: on another branch, or about another project. `note` says why. */
  applies: boolean;
  note?: string;
  /** Why it is not active. */
  reason?: string;
  hints?: string[];
  /** The commit that it was checked at. */
  commit?: string;
  checkedAt?: string;
  supersedes?: string[];
  supersededBy?: string;
  evidence: EvidenceCheck[];
}

export interface KnowledgeEntry extends JudgedRecord {
  claim: string;
  category: Category;
  confidence: number;
  contradicts?: string[];
  contradictedBy?: string[];
}

export interface Decision extends JudgedRecord, DecisionText {}

/** All that is recorded about a project, judged against one state of one checkout. Callers must not change it. */
export interface Knowledge {
  entries: KnowledgeEntry[];
  decisions: Decision[];
  /** Record files that were skipped, and left as they are. */
  problems: { path: string; message: string }[];
}
