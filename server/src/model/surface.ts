import type { Certainty, Edge } from './graph';
import type { Location, NodeId } from './ids';

/** Stands in a pattern or URL for a part that the code does not settle. */
export const UNKNOWN_PART = '{?}';

export interface Route extends Location {
  id: NodeId;
  /** Upper case; `ANY` where the framework binds none. */
  method: string;
  /** The full path as a client calls it: `/api/users/{id}`. */
  pattern: string;
  framework: string;
  /** Absent where the handler is a library's. */
  handler?: NodeId;
  middleware: string[];
  certainty: Certainty;
  /** Environment variables that would settle the pattern's unknown parts. */
  unknownEnv?: string[];
}

/** A page of a front end. */
export interface Screen extends Location {
  pattern: string;
  component?: NodeId;
}

export interface Column extends Location {
  name: string;
  type?: string;
  primary?: boolean;
  nullable?: boolean;
  unique?: boolean;
  references?: { table: string; column?: string };
}

export interface Table extends Location {
  id: NodeId;
  /** As the database has it. */
  name: string;
  /** Set when the name is a guess. */
  certainty?: 'inferred';
  columns: Column[];
  /** Every model and migration that describes it. */
  sources: (Location & { framework: string; symbol?: NodeId })[];
}

/** An HTTP call that a client makes. */
export interface ClientRequest extends Location {
  from: NodeId;
  method: string;
  url: string;
  /** Empty when it matches no route. */
  routes: NodeId[];
}

/** What the frameworks read off the linked code. */
export interface Surface {
  routes: Route[];
  screens: Screen[];
  tables: Table[];
  requests: ClientRequest[];
  /** The `requests`, `handles`, `reads` and `writes` edges. */
  edges: Edge[];
}

/** One repository or package relies on another. */
export interface Relationship {
  kind: 'depends_on';
  /** A repository's id, or `package:NAME`. */
  from: string;
  to: string;
  confidence: number;
  evidence: (Location & { note: string })[];
}
