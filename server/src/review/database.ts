import { FRAMEWORKS } from '../frameworks';
import { assembleDatabase, type Database } from '../frameworks/shared/tables/assemble';
import type { Inspector } from './inspector';

const databases = new WeakMap<Inspector, Database>();

/** The tables of a state, with the models and migrations behind them. It costs as much as assembling them did. */
export function databaseOf(state: Inspector): Database {
  const database = databases.get(state) ?? assembleDatabase(state.assemblyInput, FRAMEWORKS);
  databases.set(state, database);
  return database;
}
