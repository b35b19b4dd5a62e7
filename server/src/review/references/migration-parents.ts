import { findingsOf } from '../../frameworks/shared/assembly-input';
import type { RevisionFinding } from '../../frameworks/shared/tables/findings';
import { fileKey, keyOf } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

export const DJANGO_MIGRATION = /^(?:.*\/)?(?<app>\w+)\/migrations\/(?<name>\d[\w-]*)\.py$/;

/** Migrations that follow one which is not there. None of their project can then be run. */
export function lostMigrationParents(change: Change): LostUse[] {
  return [...inDjango(change), ...inAlembic(change)];
}

function lossOf(subject: string): Omit<LostUse, 'at'> {
  return {
    subject,
    problem: `There is no migration ${subject}, but another follows it.`,
    remedy: 'Restore it, or let that one follow a migration that exists.',
  };
}

function inDjango({ after, comparison }: Change): LostUse[] {
  return comparison.files.flatMap(({ change, repo, path }) => {
    const { app, name = '' } = (change === 'removed' && DJANGO_MIGRATION.exec(path)?.groups) || {};
    if (app === undefined) return [];
    const parent = new RegExp(String.raw`\(\s*['"]${app}['"],\s*['"]${name}['"]`);
    const spelling = after
      .filesWith(name)
      .filter((it) => DJANGO_MIGRATION.test(it.path) && parent.test(after.read(it.key) ?? ''));
    // The application may have moved, and a squashed migration stands for those that it replaces.
    const hasMoved = after.index
      .files()
      .some((it) => it.path.endsWith(`/migrations/${name}.py`) && it.path.includes(app));
    if (hasMoved || spelling.some(({ key }) => /\breplaces\s*=/.test(after.read(key) ?? ''))) return [];
    const places = spelling.filter((it) => it.repo === repo).flatMap(({ key }) => after.linesMatching(key, parent));
    const isLeft = after.index.files().some((it) => it.path.startsWith(path.replace(/[^/]*$/, '')));
    return places.map((at) => ({
      ...lossOf(`${app}.${name}`),
      at,
      doubt: isLeft ? undefined : 'a package may now bring it',
    }));
  });
}

function inAlembic({ before, after, comparison }: Change): LostUse[] {
  const isRevision = (key: string): boolean =>
    [before, after].some((state) => state.findingsIn(key, 'migration-revision').length > 0);
  if (!comparison.files.map(keyOf).some((key) => key.endsWith('.py') && isRevision(key))) return [];
  const known = new Set(danglingIn(before).map(({ parent }) => parent));
  return danglingIn(after)
    .filter(({ parent }) => !known.has(parent))
    .flatMap(({ parent, repo, path }) =>
      after
        .linesMatching(fileKey(repo, path), new RegExp(`['"]${escapePattern(parent)}['"]`))
        .map((at) => ({ ...lossOf(parent), at })),
    );
}

function danglingIn(state: Inspector): { parent: string; repo: string; path: string }[] {
  const revisions = findingsOf<RevisionFinding>(state.assemblyInput, 'migration-revision');
  const ids = new Set(revisions.map(({ id }) => id));
  // One whose id is not known may be any other's parent.
  if (ids.has('')) return [];
  return revisions.flatMap(({ after, repo, path }) =>
    after.filter((it) => !ids.has(it)).map((parent) => ({ parent, repo, path })),
  );
}
