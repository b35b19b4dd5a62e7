import { type Location, placeOnly } from '../../../../model/ids';
import type { Database } from '../assemble';
import type { Model, ModelColumn } from '../findings';
import { describes, migratedTables } from './drift';
import type { ReplayedTable } from './replay';

/** A change of a model that adds no field and takes none away, and that the database has to follow. */
export interface Alteration extends Location {
  subject: string;
  /** The rest of a sentence: `may now be null`. */
  change: string;
}

/** Those between two states that the migrations are not seen to have made. */
export function alterationsBetween(old: Database, now: Database): Alteration[] {
  const migrated = migratedTables(now);
  const ofModels = now.models.flatMap((model) => {
    const was = old.models.find(({ symbol }) => symbol !== undefined && symbol === model.symbol);
    const table = migrated.find((it) => it.repo === model.repo && describes(it, model));
    return was && table && !model.isUnmanaged ? alterationsOf(was, model, table) : [];
  });
  const hasDjangoHistory = ({ repo }: Model): boolean =>
    migrated.some((it) => it.repo === repo && it.framework === 'django');
  const ofJoinTables = (from: Database, other: Database, change: string): Alteration[] =>
    from.models
      .filter((it) => it.framework === 'django' && it.symbol === undefined && hasDjangoHistory(it))
      .filter(({ repo, table }) => !other.models.some((it) => it.repo === repo && it.table === table))
      .map((it) => ({ ...placeOnly(it), subject: it.table, change }));
  return [
    ...ofModels,
    ...ofJoinTables(now, old, 'is a new join table'),
    ...ofJoinTables(old, now, 'is gone from the models'),
  ];
}

function alterationsOf(was: Model, model: Model, migrated: ReplayedTable): Alteration[] {
  // Django's migrations are replayed by the names of models and fields, and tell nothing else.
  const isDjango = model.framework === 'django';
  const ofColumns = model.columns.flatMap((column): Alteration[] => {
    const old = was.columns.find((it) => (column.field ? it.field === column.field : it.name === column.name));
    const isNullableInDatabase = migrated.columns.find(({ name }) => name === column.name)?.nullable;
    const mayDisagree = isDjango || isNullableInDatabase === !column.nullable;
    const change = old && ((mayDisagree && nullChange(old, column)) || (isDjango && otherChange(old, column)));
    return change ? [{ ...placeOnly(column), subject: `${model.table}.${column.name}`, change }] : [];
  });
  const isRenamed = isDjango && was.table !== model.table;
  return isRenamed ? [{ ...placeOnly(model), subject: model.table, change: `was called ${was.table}` }] : ofColumns;
}

function nullChange(old: ModelColumn, { nullable }: ModelColumn): string | undefined {
  if (old.nullable === undefined || nullable === undefined || old.nullable === nullable) return undefined;
  return nullable ? 'may now be null' : 'may no longer be null';
}

function otherChange(old: ModelColumn, { name, type, unique }: ModelColumn): string | undefined {
  if (old.name !== name) return `was called ${old.name}`;
  if (old.type !== type) return `is now of the type ${type}`;
  if (old.unique !== unique) return unique ? 'is now unique' : 'is no longer unique';
  return undefined;
}
