import type { Category } from './knowledge';

/** A claim that a model puts forward. It is recorded only if all of its evidence is in the index. */
export interface ProposedEntry {
  claim: string;
  category: Category;
  /** Targets, as a user would type them. */
  evidence: string[];
  /** From 0 to 1. */
  confidence?: number;
}

export interface AnalysisInput {
  /** What to do, as a system prompt. */
  instructions: string;
  /** An overview of the project and its central code, redacted and within the token budget. */
  context: string;
  /** Proposals past this many are dropped. */
  maxEntries: number;
  signal?: AbortSignal;
}

/** Proposes architecture, workflow and business claims. If it throws, the message is reported and nothing is recorded. */
export interface AnalysisProvider {
  name: string;
  analyze(input: AnalysisInput): Promise<ProposedEntry[]>;
}

export interface ReflectionInput {
  questions: { id: string; question: string }[];
  /** The work that the questions are about. */
  context: string;
  signal?: AbortSignal;
}

export interface ReflectionAnswer {
  id: string;
  /** Null where the context does not settle it. */
  answer: boolean | null;
  reason: string;
  learned?: ProposedEntry[];
}

/** Answers the questions about a task that need judgment. */
export interface ReflectionProvider {
  name: string;
  reflect(input: ReflectionInput): Promise<ReflectionAnswer[]>;
}
