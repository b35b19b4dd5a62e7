/** What a schema file (SQL, Prisma) says about tables. */
export interface SchemaFacts {
  /** A SQL file's changes to tables, in order, without its `down` section. */
  steps?: SchemaStep[];
  routines?: Routine[];
  /** A Prisma file's models and views. A field's type may be declared in another file of the schema. */
  models?: PrismaModel[];
}

export interface ColumnTraits {
  type?: string;
  primary?: boolean;
  nullable?: boolean;
  hasDefault?: boolean;
  unique?: boolean;
  references?: { table: string; column?: string };
  /** Its row is deleted with the row that it references. */
  cascades?: true;
}

/** One change to one table. `table` is `schema.name` where the statement names a schema. */
export type SchemaStep = { table: string; line: number } & SchemaChange;

export type SchemaChange =
  /** `like` names the tables whose columns it starts with. */
  | { op: 'create'; ifMissing?: true; like?: string[] }
  | { op: 'drop' }
  | { op: 'rename'; to: string }
  | { op: 'swap'; other: string }
  | { op: 'add-column'; column: string; traits: ColumnTraits }
  | { op: 'drop-column'; column: string }
  | { op: 'rename-column'; column: string; to: string }
  /** `constraint` is the name under which these traits can be dropped again. */
  | { op: 'alter-column'; column: string; traits: ColumnTraits; constraint?: string }
  | { op: 'drop-constraint'; constraint: string };

export interface PrismaModel {
  name: string;
  /** From `@@map`, else the model's name. */
  table: string;
  line: number;
  view?: true;
  fields: PrismaField[];
}

export interface PrismaField {
  name: string;
  /** From `@map`, else the field's name. */
  column: string;
  line: number;
  /** A scalar, an enum, a composite type or a model. */
  type: string;
  list?: boolean;
  optional?: boolean;
  primary?: boolean;
  unique?: boolean;
  relation?: { name?: string; fields: string[]; references: string[]; cascades?: true };
}

export type Access = 'reads' | 'writes';

/** A table that a piece of SQL text reads or writes. */
export interface TableUse {
  table: string;
  access: Access;
}

/** A view, a function, a procedure or a trigger. */
export interface Routine {
  name: string;
  line: number;
  isDropped?: true;
  /** It is dropped only under this name, and lives on under that. */
  renamedTo?: string;
  /** Those of a function that have a name. */
  parameters?: { name: string; isRequired: boolean }[];
  /** With the names in each statement that may be columns. */
  uses: (TableUse & { names: string[] })[];
  /** The routines that it may call. */
  calls: string[];
  /** What sets a trigger off. */
  firedBy?: { table: string; onDelete: boolean; onOtherWrite: boolean };
}

/** The tables and columns that a step names. */
export function namesInStep(step: SchemaStep): string[] {
  const column = 'column' in step ? [step.column] : [];
  const renamedTo = 'to' in step ? [step.to] : [];
  const other = step.op === 'swap' ? [step.other] : [];
  return [step.table, ...column, ...renamedTo, ...other];
}
