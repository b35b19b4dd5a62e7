import { FRAMEWORKS } from '../frameworks';
import { assembleDatabase, type Database } from '../frameworks/shared/tables/assemble';
import { isMigration } from '../frameworks/shared/tables/migrations/paths';
import { semanticsOf } from '../languages/file-kinds';
import type { NodeId } from '../model/ids';
import type { Column, Table } from '../model/surface';
import { escapePattern } from '../text/patterns';
import type { Inspector } from './inspector';

const databases = new WeakMap<Inspector, Database>();

/** The tables of a state, with the models and migrations behind them. It costs as much as assembling them did. */
export function databaseOf(state: Inspector): Database {
  const database = databases.get(state) ?? assembleDatabase(state.assemblyInput, FRAMEWORKS);
  databases.set(state, database);
  return database;
}

/** Outside migrations, statements are replayed by their lines, which need not be the order in which they run. */
export function isMadeAtRunTime({ sources }: Table): boolean {
  return sources.every(({ framework, path }) => framework === 'sql' && semanticsOf(path) && !isMigration(path));
}

/** Where a model need not list all its columns, the migrations keep one in the table that the model has lost. */
export function hasLeftModel({ index }: Inspector, table: Table, column: Column): boolean {
  const now = index.surface().nodes.table.find(({ id }) => id === table.id);
  const kept = now?.columns.find(({ name }) => name === column.name);
  // Sequelize's `define` makes a model that may have no name of its own.
  const hasModel = now?.sources.some(
    ({ symbol, framework, path }) => (symbol !== undefined || framework === 'sequelize') && !isMigration(path),
  );
  const isOnlyDdl = ({ path }: Column): boolean => isMigration(path) || path.endsWith('.sql');
  return hasModel === true && !isOnlyDdl(column) && kept !== undefined && isOnlyDdl(kept);
}

/** In any letter case, as SQL names it. */
export function hasColumn({ columns }: Table, name: string): boolean {
  return columns.some((it) => it.name.toLowerCase() === name.toLowerCase());
}

/** Matches where a query set gives rows that name: `total=Sum(…)`. */
export function annotationOf(name: string): RegExp {
  const escaped = escapePattern(name);
  return new RegExp(String.raw`\b${escaped}=(\w+\.)?[A-Z]\w*\(|\.label\(['"]${escaped}['"]`);
}

export function tableOfModel({ index }: Inspector, model: NodeId | undefined): Table | undefined {
  return index.surface().nodes.table.find(({ sources }) => sources.some(({ symbol }) => symbol === model));
}
