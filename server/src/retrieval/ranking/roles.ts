import type { FileRole, IndexedFile } from '../../model/graph';

const ROLE_WEIGHT: Record<FileRole, number> = { source: 1, test: 0.45, document: 0.5, data: 0.4, generated: 0.35 };
const ASKED_FOR: Record<Exclude<FileRole, 'source'>, RegExp> = {
  test: /\b(tests?|specs?|e2e|fixtures?|mocks?|flaky)\b/i,
  document: /\b(docs?|documentation|readme|changelog|guide|manual)\b/i,
  data: /\b(json|ya?ml|toml|docker\w*|ci|workflows?|translations?|locales?|manifest)\b/i,
  generated: /\b(generated|codegen|snapshots?)\b/i,
};
const ASKED_WEIGHT = 0.8;
/** A migration that has run is history: it is read, and seldom changed. */
const MIGRATION = /(^|\/)(migrations?|alembic\/versions)\/|(^|\/)drizzle\/\d/;
const MIGRATION_WEIGHT = 0.6;

/** Styles, templates and scripts repeat the code's words, and follow it. */
const SUPPORTING = new Set(['css', 'html', 'shell', 'sql']);
const SUPPORTING_WEIGHT = 0.7;
const ASKS_FOR_SUPPORTING = /\b(s?css|styl\w+|html|templates?|shell|scripts?|sql)\b/i;

/** How much a file's evidence counts. Code comes first, unless the task asks for another kind of file. */
export function roleWeigher(task: string): (file: IndexedFile) => number {
  const weights = { ...ROLE_WEIGHT };
  for (const [role, words] of Object.entries(ASKED_FOR)) if (words.test(task)) weights[role as FileRole] = ASKED_WEIGHT;
  const migration = /migrat/i.test(task) ? ASKED_WEIGHT : MIGRATION_WEIGHT;
  const supporting = ASKS_FOR_SUPPORTING.test(task) ? 1 : SUPPORTING_WEIGHT;
  return ({ role, path, language }) =>
    weights[role] * (MIGRATION.test(path) ? migration : SUPPORTING.has(language) ? supporting : 1);
}
