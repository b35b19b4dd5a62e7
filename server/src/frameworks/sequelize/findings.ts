import { pluralize, singularize } from 'inflection';
import type { Location, NodeId } from '../../model/ids';
import { plainText, type Value } from '../api';
import { type ModelColumn, type Ref, tableRef } from '../shared/tables/findings';
import { modelNamedByType } from '../shared/tables/naming';
import { flag, option, textOption } from '../shared/tables/reading/values';

export function sequelizeRef(modelName: string): Ref {
  return `sequelize:${modelName}`;
}

/** `addTag`, `setTags` and `$add('tags')` mean one association. */
export function relationName(written: string): string {
  return singularize(written).toLowerCase();
}

/** The options that name tables and add columns. A connection's `define` gives every model its defaults. */
export interface ModelOptions {
  tableName?: string;
  freezeTableName?: boolean;
  underscored?: boolean;
  timestamps?: boolean;
  paranoid?: boolean;
  createdAt?: string | boolean;
  updatedAt?: string | boolean;
  deletedAt?: string | boolean;
  version?: string | boolean;
}

const OPTION_NAMES = [
  'freezeTableName',
  'underscored',
  'timestamps',
  'paranoid',
  'createdAt',
  'updatedAt',
  'deletedAt',
  'version',
];

/** Only the options that are set, so that they can be spread over defaults. */
export function readOptions(value: Value | undefined): ModelOptions {
  const entries = OPTION_NAMES.map((name) => [name, flag(option(value, name)) ?? plainText(option(value, name))]);
  return Object.fromEntries(
    [['tableName', textOption(value, 'tableName')], ...entries].filter(([, it]) => it !== undefined),
  ) as ModelOptions;
}

export interface Attribute extends ModelColumn {
  /** The column's name, where it is given. */
  field?: string;
  virtual?: boolean;
}

export interface DefinitionFinding extends Location {
  kind: 'sequelize-model';
  name: string;
  symbol?: NodeId;
  /** The interface in `define<PotRow>(…)`. */
  rowType?: NodeId;
  attributes: Attribute[];
  options: ModelOptions;
}

export interface DefaultsFinding {
  kind: 'sequelize-defaults';
  repo: string;
  options: ModelOptions;
}

export interface AssociationFinding extends Location {
  kind: 'sequelize-association';
  type: string;
  source: Ref;
  target: Ref;
  as?: string;
  /** The member of a decorated class that holds it. */
  property?: string;
  foreignKey?: string;
  field?: string;
  otherKey?: string;
  /** A model, or the name of a table to make. */
  through?: { ref: Ref; name?: string };
  cascades?: true;
  timestamps?: boolean;
}

/** For a model that is known only by its name, or by that of its type. */
export function defaultTableOf(ref: Ref): Ref | undefined {
  const namesake = modelNamedByType(ref);
  if (namesake) return sequelizeRef(namesake);
  const prefix = sequelizeRef('');
  return ref.startsWith(prefix) ? tableRef(pluralize(ref.slice(prefix.length))) : undefined;
}
