import type { CodeFile } from '../../../api';

/** The innermost one. A folder that begins with a number is a single migration, whatever it is called. */
const MIGRATION_FOLDER = /^(.*(?:^|\/)(?!\d)(?:[^/]*[-_.]|db|data|schema|sql)?migrat(?:ions?|e)[^/]*)\//i;
/** The files that undo a migration: golang-migrate, Postgrator, Diesel, Flyway, Sqitch and their like. */
const UNDOING =
  /\.(down|undo)\.|[_-](down|rollback)\.sql$|(^|\/)(down|undo|revert|rollbacks?)(\/|\.sql$)|(^|\/)U[\d._]+__/i;

export function isMigration(path: string): boolean {
  return MIGRATION_FOLDER.test(path);
}

/** A feature that imports users' data may be called `migrations` too, so the file must also look like one. */
export function isMigrationScript({ path, exports }: CodeFile): boolean {
  const isNumbered = /\d/.test(path.slice(historyOf(path).length));
  const looksLikeOne = isNumbered || exports.has('up') || exports.has('Migration');
  return exports.has('down_revision') || (isMigration(path) && looksLikeOne);
}

export function isUndoing(path: string): boolean {
  return UNDOING.test(path);
}

/** Files with the same history are replayed together: a folder of migrations, or else the SQL files of one folder. */
export function historyOf(path: string): string {
  return MIGRATION_FOLDER.exec(path)?.[1] ?? (/\.sql$/i.test(path) ? path.slice(0, path.lastIndexOf('/') + 1) : path);
}

/** Numbers count by value, and Flyway's `V1__a` comes before `V1.1__b` and before the repeatable `R__c`. */
export function replayKey(path: string): string {
  return path
    .replace(/(^|\/)R__/, '$1~')
    .replace(/(?<=\d)__/, ' ')
    .replace(/\d+/g, (digits) => digits.padStart(20, '0'));
}
