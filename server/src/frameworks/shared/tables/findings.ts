import type { Certainty } from '../../../model/graph';
import type { Location, NodeId } from '../../../model/ids';
import type { Access, ColumnTraits, Routine, SchemaStep } from '../../../model/schema-facts';
import type { Site } from '../../api';
import { snakeCase } from './naming';

/**
 * How one file names a table that another may define: `table:users`, the id of a model's class, or a name that an ORM
 * registers, such as `mongoose:User`. The assembly resolves it, and drops what names no table.
 */
export type Ref = string;

/** Its `tables` and `columns` are not the project's tables of those names. */
const CATALOG_SCHEMA = /^(information_schema|pg_catalog|performance_schema|sys|system)\./i;

export function tableRef(name: string): Ref {
  return CATALOG_SCHEMA.test(name) ? name : `table:${bareName(name).toLowerCase()}`;
}

/** A function or a procedure of the database. */
export function routineRef(name: string): Ref {
  return `routine:${bareName(name).toLowerCase()}`;
}

/** What a variable of this name may hold, or a model of this name gives. */
export function rowRef(orm: string, name: string): Ref {
  return `row:${orm}:${snakeCase(name)}`;
}

/** Without its schema or database. */
export function bareName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

export interface ModelColumn extends Location, Omit<ColumnTraits, 'references'> {
  name: string;
  /** The property that stands for it. */
  field?: string;
  /** The name follows from a property's, and so from the ORM's naming setting. */
  derived?: boolean;
  /** Without `column` it is the target's primary key. `table` stands in when the project does not define the target. */
  target?: { ref: Ref; column?: string; table?: string };
}

/** A table as an ORM's model describes it. */
export interface Model extends Location {
  framework: string;
  table: string;
  /** The code does not settle the table's name. */
  isGuess?: true;
  /** Something other than the migrations makes the table. */
  isUnmanaged?: true;
  /** The table has no other columns, whatever old migrations say. */
  isComplete?: boolean;
  refs: Ref[];
  symbol?: NodeId;
  columns: ModelColumn[];
}

export interface ModelFinding extends Model {
  kind: 'model';
}

/** A property of one model that leads to another. */
export interface Relation {
  repo: string;
  from: Ref;
  name: string;
  /** Django's name for it in a lookup, where that differs. */
  lookupName?: string;
  to: Ref;
  /** The join table of a many-to-many relation, or `from` where that holds the key. */
  join?: Ref;
  /** The ORM deletes the related rows with their owner. */
  cascades?: true;
  /** It saves them with their owner. */
  saves?: true;
  /** It loads them with their owner. */
  isEager?: true;
}

/** In a use's `via`, these stand for every relation, and for every eager one. */
export const [ANY_RELATION, EAGER_RELATION] = ['*', '*eager'];
/** It leads to the table in which a model's base class keeps its part of each row. */
export const PARENT_RELATION = '*parent';

export interface RelationFinding extends Relation {
  kind: 'model-relation';
}

/** Code that an ORM runs when it writes a model's rows. */
export interface HookFinding {
  kind: 'model-hook';
  repo: string;
  ref: Ref;
  /** The library's methods that set it off. */
  methods: string[];
  code: NodeId;
}

export interface NamingFinding {
  kind: 'model-naming';
  repo: string;
  framework: string;
  casing: 'snake' | 'camel';
}

/** What a call of a migration does; `line` orders it in its file. */
export interface StepsFinding extends Location {
  kind: 'migration-steps';
  framework: string;
  steps: SchemaStep[];
  /** They name models and fields, where others name tables and columns. */
  isByModel?: true;
}

/** The routines that SQL text in code creates or drops. */
export interface RoutinesFinding extends Location {
  kind: 'routines';
  routines: Routine[];
}

/** A migration that names its predecessors, which order it instead of its path. */
export interface RevisionFinding {
  kind: 'migration-revision';
  repo: string;
  path: string;
  id: string;
  after: string[];
}

export interface Use {
  ref: Ref;
  /** The table that the ORM would give a model of this name. It is a guess, for when no such model is seen. */
  byDefault?: Ref;
  /**
   * `links` adds or removes a related row: it writes the join table, or else the related one. `joins` writes only a join
   * table, and `saves` also the related one if that is saved with its owner.
   */
  access: Access | 'links' | 'joins' | 'saves';
  /** The relations that lead from `ref` to the table that is meant. */
  via?: string[];
  /** The query is made on the related rows, and so its names are theirs. */
  ownsQuery?: true;
  /** The names in the query that may be columns, or the properties that stand for them. */
  fields?: string[];
  /** Those of `fields` that a builder is given together with their table. For a routine, the arguments that are named. */
  placed?: string[];
  /** Only for SQL text, whose names are the database's own: those of `fields` that are surely this table's. */
  qualified?: string[];
  /** The library's method that writes, which tells what hooks it sets off. */
  method?: string;
  /** It deletes rows, and with them those that cascade. */
  deletes?: true;
  /** The name may as well be something else's, such as a built-in function's, so none is missing if nothing has it. */
  isOptional?: true;
  /** It touches no other column. */
  isPartial?: true;
  /** Absent for `static`. */
  certainty?: Certainty;
}

export interface UseFinding extends Site, Use {
  kind: 'table-use';
  /** It belongs to the routes whose endpoints have this among their `sharedHandlers`, and not to `from`. */
  sharedHandler?: string;
}
