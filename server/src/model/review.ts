import type { Location } from './ids';

export const SEVERITIES = ['error', 'warning', 'note'] as const;

export type Severity = (typeof SEVERITIES)[number];

/** What each rule of a review says that a change has made true, in the order in which findings are listed. */
export const REVIEW_RULES = {
  'broken-request': 'A client call reaches no route, or falls to a parameter or a catch-all.',
  'broken-reference': 'Code uses what was removed, renamed or moved, or passes arguments that no longer fit.',
  'dropped-column': 'Code names a column or a table that is gone.',
  'removed-field': 'A client reads a field that its route no longer returns.',
  'orphan-job': 'A job or an event is sent, and nothing handles it.',
  'lost-guard': 'An entry makes fewer or weaker checks than it did.',
  'missing-input': 'A request lacks a required field, or an insert a required column.',
  'missing-migration': 'A model and the migrations disagree.',
  'unguarded-entry': 'A new entry writes, and lacks the guard that its siblings have.',
  'removed-entry': 'An entry is gone. No known caller is left, but one outside may be.',
  'stale-knowledge': 'The code that a recorded claim or decision rests on has changed.',
  'dead-reference': 'A document names something that the project no longer has.',
  constraint: 'The change touches code under a recorded constraint.',
  'out-of-scope': 'A changed file is off limits, or outside the declared scope.',
  'left-behind': 'A file that goes with the changed ones did not change.',
};

export type ReviewRule = keyof typeof REVIEW_RULES;

export interface ReviewFinding extends Location {
  rule: ReviewRule;
  severity: Severity;
  /** What broke, as a user would name it. `review.accept` goes by it. */
  subject: string;
  message: string;
  /** What would mend it. */
  remedy: string;
  /** The broken users. */
  affected: Location[];
  /** Those that would mend it, where they are plain. */
  edits?: TextEdit[];
}

export interface TextEdit extends Location {
  /** From 1. */
  column: number;
  from: string;
  to: string;
}

export interface ReviewSettings {
  rules: Partial<Record<ReviewRule, Severity | 'off'>>;
  accept: { rule: ReviewRule; subject: string; why: string }[];
  /** Whether an agent that is about to stop is sent on with the errors of its work. */
  onStop: boolean;
}
