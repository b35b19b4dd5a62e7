import type { SymbolKind } from './facts';
import type { Location, NodeId } from './ids';
import type { SurfaceKind } from './node-kinds';

interface Pinned extends Location {
  endLine: number;
  /** As a user would type it, when it was checked. */
  target: string;
  fingerprint: string;
  /** The repository's head when it was checked. */
  commit?: string;
  /** Its file had a syntax error even then, so one is no reason to hold back a verdict. */
  unparsed?: true;
  /** A redacted copy, for the diff. Only private records have it. */
  text?: string;
}

/** What it takes to recognize a symbol elsewhere. */
export interface SymbolMark {
  name: string;
  qualifiedName: string;
  kind: SymbolKind;
  shape: string;
  /** Short hashes of the ids that it could be mistaken for, which are therefore not new. */
  existing: string;
  /** Its code is too slight or too widespread to be recognized under another name in another file. */
  common?: true;
}

/** What it takes to recognize a file elsewhere. */
export interface FileMark {
  /** Of its symbols alone, since a move rewrites its imports. */
  shape: string;
  /** The shape of its longest symbol, or else its fingerprint: what it is looked up by. */
  lead: string;
  existing: string;
}

export interface SymbolEvidence extends Pinned {
  kind: 'symbol';
  symbol: SymbolMark;
  signature: string;
  /** The fingerprints of what it calls. */
  callees?: Record<NodeId, string>;
}

export interface FileEvidence extends Pinned {
  kind: 'file';
  file: FileMark;
}

export interface RangeEvidence extends Pinned {
  kind: 'range';
  /** Of the file's bytes: while it is the same, nothing needs parsing. */
  fileHash: string;
  file: FileMark;
  within?: SymbolMark;
  window: TokenWindow;
  /** The lines hold no syntax, only comments, and are held by their text. */
  textual?: true;
}

/** A run of tokens, with enough of its surroundings to tell it from its copies. */
export interface TokenWindow {
  length: number;
  /** Hashes of its first tokens, of the kind of node around it, and of the tokens before and after it. */
  head: string;
  parent: string;
  before: string;
  after: string;
  /** How often it occurred in its symbol, or else in its file. */
  copies: number;
}

export interface RouteEvidence extends Pinned {
  kind: 'route';
  method: string;
  pattern: string;
  middleware: string[];
  /** Absent in the records of format 1's first release. */
  guards?: string[];
  callees?: Record<NodeId, string>;
}

/** An entry that is known by its name, such as a job. */
export interface EntryEvidence extends Pinned {
  kind: 'entry';
  entry: SurfaceKind;
  name: string;
  guards: string[];
}

export interface ColumnMark {
  /** Its type, keys and constraints, as a hash. */
  traits: string;
  /** The fingerprint of its declaration, where it has one of its own, and that file's language. */
  syntax?: string;
  language?: string;
}

export interface TableEvidence extends Pinned {
  kind: 'table' | 'column';
  table: string;
  /** All of a table's, or the one. */
  columns: Record<string, ColumnMark>;
}

/** A piece of the project, pinned as it was when a record was checked against it. */
export type Evidence = SymbolEvidence | FileEvidence | RangeEvidence | RouteEvidence | EntryEvidence | TableEvidence;

/** `unknown` while a syntax error hides the answer. */
export type EvidenceState = 'fresh' | 'changed' | 'missing' | 'unknown';

/** Where a piece of evidence is now, and whether it is as it was. A missing one keeps its old place. */
export interface EvidenceCheck extends Location {
  kind: Evidence['kind'];
  endLine: number;
  target: string;
  /** The file, symbol, route or table in the graph. */
  node?: NodeId;
  state: EvidenceState;
  stale: boolean;
  /** Where it is missing: the places that fit equally. */
  candidates?: string[];
  /** What changed. */
  reason?: string;
  /** Worth knowing, and no reason for a warning. */
  hint?: string;
}
