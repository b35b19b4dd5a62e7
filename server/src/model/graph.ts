import type { EdgeKind } from './edge-kinds';
import type { SymbolFact } from './facts';
import type { FileKey, Location, NodeId } from './ids';

/** `static` follows from the code; `inferred` is a labelled guess, such as one of an interface's implementations. */
export type Certainty = 'static' | 'inferred';

/** The location is where the code says so. `imports` edges run from file to file. */
export interface Edge extends Location {
  kind: EdgeKind;
  from: NodeId;
  to: NodeId;
  certainty: Certainty;
  /** For a method call, the receiver's declared class or interface, if a subclass's method may run instead. */
  receiver?: NodeId;
  /** From a route that binds no method: the methods whose requests reach none of this handler's writes. */
  readOnlyFor?: string[];
  /** From a route: the lines of its handler that only other methods reach. */
  skips?: LineRange[];
  /** To a table: the columns that the code names. */
  columns?: string[];
  /** To a table: it touches no other column. */
  isPartial?: true;
}

/** Without an end, it holds the rest of its function. */
export interface LineRange {
  first: number;
  last?: number;
}

export function isWithin(ranges: readonly LineRange[] | undefined, line: number): boolean {
  return ranges?.some(({ first, last = Infinity }) => first <= line && line <= last) ?? false;
}

export type FileRole = 'source' | 'test' | 'generated' | 'document' | 'data';

export interface IndexedFile {
  key: FileKey;
  repo: string;
  path: string;
  /** `typescript`, `python`, `markdown`, `go`, ...; `text` when unknown. */
  language: string;
  role: FileRole;
  /** Of its bytes. */
  hash: string;
  size: number;
  lines: number;
  /** How many search terms its text holds. */
  words: number;
  /** It holds the markers of a merge conflict, of which a parser reads one side at most. */
  inConflict?: true;
}

export interface SymbolNode extends SymbolFact, Location {
  id: NodeId;
}

/** What a call's text tells of its target. */
export interface CallTraits {
  /** The last name before the dot: empty where that is no name, and absent for a plain call. */
  receiver?: string;
  /** A library made the receiver, which is then seldom one of the project's objects. */
  isOnLibraryValue?: true;
  /** Keywords do not count. */
  hasArguments?: true;
}

/** A call whose target could not be established, although the project may declare something of that name. */
export interface UnresolvedCall extends Location, CallTraits {
  name: string;
  from: NodeId;
}
