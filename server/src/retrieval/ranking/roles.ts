import type { FileRole, IndexedFile } from '../../model/graph';

const ROLE_WEIGHT: Record<FileRole, number> = { source: 1, test: 0.55, document: 0.55, data: 0.45, generated: 0.4 };
const ASKED_FOR: Record<Exclude<FileRole, 'source'>, RegExp> = {
  test: /\b(tests?|specs?|e2e|fixtures?|mocks?|flaky)\b/i,
  document: /\b(docs?|documentation|readme|changelog|guide|manual)\b/i,
  data: /\b(json|ya?ml|toml|docker\w*|ci|workflows?|translations?|locales?|manifest)\b/i,
  generated: /\b(generated|codegen|snapshots?)\b/i,
};
const ASKED_WEIGHT = 0.85;
/** A migration that has run is history: it is read, and seldom changed. */
const MIGRATION = /(^|\/)(migrations?|alembic\/versions)\/|(^|\/)drizzle\/\d/;
const MIGRATION_WEIGHT = 0.6;

/** How much a file's evidence counts. Code comes first, unless the task asks for another kind of file. */
export function roleWeigher(task: string): (file: IndexedFile) => number {
  const weights = { ...ROLE_WEIGHT };
  for (const [role, words] of Object.entries(ASKED_FOR)) if (words.test(task)) weights[role as FileRole] = ASKED_WEIGHT;
  const migration = /migrat/i.test(task) ? 1 : MIGRATION_WEIGHT;
  return ({ role, path }) => weights[role] * (MIGRATION.test(path) ? migration : 1);
}
