export const CAPABILITIES = [
  'search',
  'lookup',
  'context',
  'relationships',
  'dependencies',
  'impact',
  'architecture',
] as const;

export type ContextCapability = (typeof CAPABILITIES)[number];

/** One of the project's repositories. */
export interface ContextRoot {
  repo: string;
  /** Absolute. */
  path: string;
}

export interface ContextRequest {
  task: string;
  /** Patterns in gitignore syntax; none means everywhere. Results outside them are dropped in any case. */
  scopes: string[];
  /** The most that the results may come to, as JSON. */
  maxBytes: number;
  /** How far to follow relationships, from 0 to 3. */
  depth: number;
  /** Aborted when the time is up. */
  signal: AbortSignal;
}

/** A file to look at (a `path` without `text`), or a note (`text`, with or without a place). */
export interface ContextResult {
  /** Needed only in a project of several repositories. */
  repo?: string;
  /** Relative to the repository, or absolute. */
  path?: string;
  line?: number;
  text?: string;
  /** What sort of note it is, in a word. */
  kind?: string;
  /** A note's identity, by which a caller leaves it out of later answers. */
  id?: string;
  reasons: string[];
  /** From 0 to 1: how likely it is to bear on the task. */
  confidence: number;
  stale?: boolean;
}

/** A source of context. The ranker knows sources by this alone. */
export interface ContextFramework {
  name: string;
  version: string;
  description: string;
  capabilities: ContextCapability[];
  /** Called before anything else. False means that it has nothing to say about this project. */
  discover(roots: ContextRoot[]): boolean | Promise<boolean>;
  retrieve(request: ContextRequest): ContextResult[] | Promise<ContextResult[]>;
  /** Notes on how the project is built; asked when a task is about that. */
  architecture?(): ContextResult[] | Promise<ContextResult[]>;
  /** Notes on what depends on what; asked when a task is about that. */
  dependencies?(): ContextResult[] | Promise<ContextResult[]>;
}
