import { FRAMEWORKS } from '../frameworks';
import { assembleDatabase, type Database } from '../frameworks/shared/tables/assemble';
import { isMigration } from '../frameworks/shared/tables/migrations/paths';
import { semanticsOf } from '../languages/file-kinds';
import type { Table } from '../model/surface';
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
