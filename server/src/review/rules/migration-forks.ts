import { findingsOf } from '../../frameworks/shared/assembly-input';
import type { RevisionFinding } from '../../frameworks/shared/tables/findings';
import { folderOf } from '../../model/dependencies';
import { type FileKey, keyOf, locationOf, splitFileKey } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import type { Rule } from '../change';
import type { Inspector } from '../inspector';
import { DJANGO_MIGRATION } from '../references/migration-parents';

interface Migration {
  key: FileKey;
  id: string;
  parents: string[];
}

/** A branch that is meant to be one, and a squashed migration, stand beside the others. */
const STANDS_APART = /^\s*(branch_labels\b.*=\s*[(['"]|replaces\s*=)/m;
const QUOTED_NAME = /(?<=['"])\d[\w-]*(?=['"])/g;

/** Two migrations that follow the same one, as two merged branches leave them. Neither Django nor Alembic then runs any. */
export const migrationForks: Rule = ({ before, after, comparison }) => {
  const added = comparison.files.filter(({ change, path }) => change === 'added' && path.endsWith('.py')).map(keyOf);
  const isMigration = (key: FileKey): boolean =>
    djangoNameOf(key) !== undefined || after.findingsIn(key, 'migration-revision').length > 0;
  return [...new Set(added.filter(isMigration).map(folderOf))].flatMap((folder): ReviewFinding[] => {
    const heads = headsIn(after, folder);
    const own = heads.find((it) => added.includes(it));
    if (!own || heads.length <= Math.max(1, headsIn(before, folder).length)) return [];
    return [
      {
        rule: 'missing-migration',
        severity: 'warning',
        subject: splitFileKey(own).path,
        ...locationOf(own, 1),
        message: `The migrations now end in ${heads.length} places, so they cannot be run to the latest.`,
        remedy: 'Let this one follow the other, or add a migration that merges them.',
        affected: heads.filter((it) => it !== own).map((it) => locationOf(it, 1)),
      },
    ];
  });
};

/** The migrations that follow another, and that none follows. */
function headsIn(state: Inspector, folder: string): FileKey[] {
  const migrations = [...alembicMigrations(state), ...djangoMigrations(state, folder)];
  const ids = new Set(migrations.map(({ id }) => id));
  const followed = new Set(migrations.flatMap(({ parents }) => parents));
  const heads = migrations.filter(({ id, parents }) => !followed.has(id) && parents.some((it) => ids.has(it)));
  return heads
    .map(({ key }) => key)
    .filter((key) => folderOf(key) === folder && !STANDS_APART.test(state.read(key) ?? ''));
}

function alembicMigrations(state: Inspector): Migration[] {
  const revisions = findingsOf<RevisionFinding>(state.assemblyInput, 'migration-revision');
  return revisions.map((it) => ({ key: keyOf(it), id: it.id, parents: it.after }));
}

function djangoMigrations(state: Inspector, folder: string): Migration[] {
  return state.index.files().flatMap(({ key }) => {
    const id = folderOf(key) === folder ? djangoNameOf(key) : undefined;
    if (id === undefined) return [];
    // Another application's migration may have the same name.
    const parents =
      state
        .read(key)
        ?.match(QUOTED_NAME)
        ?.filter((name) => name !== id) ?? [];
    return { key, id, parents };
  });
}

function djangoNameOf(key: FileKey): string | undefined {
  return DJANGO_MIGRATION.exec(splitFileKey(key).path)?.groups?.name;
}
