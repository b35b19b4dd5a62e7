import { type Location, placeOnly } from '../../../../model/ids';
import { namesInStep } from '../../../../model/schema-facts';
import { findingsOf } from '../../assembly-input';
import type { Database } from '../assemble';
import { bareName, type Model, type ModelColumn, type StepsFinding } from '../findings';
import { historyOf, isMigration } from '../migrations/paths';
import { replayed } from './histories';
import type { ReplayedTable } from './replay';

/** A model's table or column that the migrations lack, or the reverse. */
export interface Drift extends Location {
  table: string;
  column?: string;
  /** The name that a migration would spell. */
  word: string;
  only: 'model' | 'migrations';
}

/** Below this share of the models, the migrations are not what makes their tables. */
const MIN_MIGRATED_SHARE = 0.5;

export function migratedTables({ input }: Database): ReplayedTable[] {
  return replayed(input, ({ path, framework }) => isMigration(path) || framework === 'alembic');
}

/** Where the models and the replayed migrations disagree. A table without a model is left out, unless `wasModelled`. */
export function driftOf(database: Database, wasModelled: readonly Model[] = []): Drift[] {
  const { models } = database;
  const migrated = migratedTables(database);
  const isOf = (model: Model) => (table: ReplayedTable) => table.repo === model.repo && describes(table, model);
  const own = models.filter(
    ({ symbol, columns, isGuess, isUnmanaged }) =>
      (symbol !== undefined || columns.some(({ field }) => field)) && columns.length > 0 && !isGuess && !isUnmanaged,
  );
  const isMigrated = new Map(own.map((model) => [model, migrated.some(isOf(model))]));
  const ofModels = own.flatMap((model): Drift[] => {
    const tables = migrated.filter(isOf(model));
    if (tables.length > 0) return columnDrift(model, tables, own);
    const peers = own.filter((it) => it !== model && it.repo === model.repo && it.framework === model.framework);
    const isExpected =
      peers.length > 0 && peers.filter((it) => isMigrated.get(it)).length >= MIN_MIGRATED_SHARE * peers.length;
    return isExpected
      ? [{ ...placeOnly(model), table: model.table, word: nameInMigrations(model), only: 'model' }]
      : [];
  });
  const left = wasModelled.filter((old) =>
    migrated.filter(isOf(old)).some((table) => !models.some((it) => isOf(it)(table))),
  );
  return [
    ...ofModels,
    ...left.map((old): Drift => ({
      ...placeOnly(old),
      table: old.table,
      word: nameInMigrations(old),
      only: 'migrations',
    })),
  ];
}

/**
 * A history may begin on a database that had its tables already, and only alter them. What such a table holds is not
 * known, but a column that its model has gained since `earlier` needs a step that names it.
 */
export function newColumnsOfOlderTables({ models, input }: Database, earlier: readonly Model[]): Drift[] {
  const steps = findingsOf<StepsFinding>(input, 'migration-steps');
  return models.flatMap((model) => {
    const old = earlier.filter(({ repo, table }) => repo === model.repo && table === model.table);
    const hadColumn = (name: string): boolean => old.some(({ columns }) => columns.some((it) => it.name === name));
    const added = old.length > 0 ? model.columns.filter(({ name }) => !hadColumn(name)) : [];
    if (added.length === 0 || model.framework === 'django') return [];
    const own = steps.filter(({ repo }) => repo === model.repo).flatMap((it) => it.steps.map(namesInStep));
    const altering = own.filter((names) => names.includes(model.table));
    const isNamed = ({ name }: ModelColumn): boolean => altering.some((names) => names.includes(name));
    return (altering.length > 0 ? added.filter((it) => !isNamed(it)) : []).map((it): Drift => ({
      ...placeOnly(it),
      table: model.table,
      column: it.name,
      word: it.name,
      only: 'model',
    }));
  });
}

function nameInMigrations({ refs, table }: Model): string {
  return refs.find((ref) => /^django:\w+\./.test(ref))?.replace(/.*\./, '') ?? table;
}

/** Django's migrations name a model, and lie in its application's folder. */
export function describes(table: ReplayedTable, model: Model): boolean {
  if ((table.framework === 'django') !== (model.framework === 'django')) return false;
  const isInApplication =
    table.framework !== 'django' || model.path.startsWith(historyOf(table.path).replace(/[^/]*$/, ''));
  return isInApplication && table.name.toLowerCase() === bareName(nameInMigrations(model)).toLowerCase();
}

function columnDrift(model: Model, tables: ReplayedTable[], all: Model[]): Drift[] {
  const isByField = model.framework === 'django';
  const wordOf = ({ name, field }: ModelColumn): string => (isByField ? (field ?? name) : name);
  const plain = (name: string): string => name.replaceAll('_', '').toLowerCase();
  const migrated = tables.flatMap(({ columns }) => columns);
  const inMigrations = new Set(migrated.map(({ name }) => plain(name)));
  // Several models may share one table.
  const declared = all
    .filter((it) => it.repo === model.repo && it.table === model.table)
    .flatMap(({ columns }) => columns);
  const inModels = new Set(declared.map((column) => plain(wordOf(column))));
  const unmigrated = model.columns.filter(
    (column) => !inMigrations.has(plain(wordOf(column))) && !(isByField && !column.field),
  );
  return [
    ...unmigrated.map((it): Drift => ({
      ...placeOnly(it),
      table: model.table,
      column: it.name,
      word: wordOf(it),
      only: 'model',
    })),
    ...migrated
      .filter(({ name }) => !inModels.has(plain(name)))
      .map(({ name }): Drift => ({
        ...placeOnly(model),
        table: model.table,
        column: name,
        word: name,
        only: 'migrations',
      })),
  ];
}
