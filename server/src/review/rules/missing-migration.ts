import { alterationsBetween } from '../../frameworks/shared/tables/assembly/alterations';
import { type Drift, driftOf, newColumnsOfOlderTables } from '../../frameworks/shared/tables/assembly/drift';
import type { StepsFinding } from '../../frameworks/shared/tables/findings';
import { isMigration } from '../../frameworks/shared/tables/migrations/paths';
import { type FileKey, keyOf, type Location, placeOnly, splitFileKey } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { namesInStep } from '../../model/schema-facts';
import { wholeWord } from '../../text/patterns';
import { type Change, type Rule } from '../change';
import { databaseOf } from '../database';
import type { Inspector } from '../inspector';

export const missingMigration: Rule = (change) => {
  const { before, after, comparison } = change;
  const migrations = change.written.filter((key) => isMigration(splitFileKey(key).path) || /\.sql$|alembic/i.test(key));
  const mayDiffer =
    migrations.length > 0 || comparison.nodes.some(({ kind }) => kind === 'table') || touchesModel(change);
  if (!mayDiffer) return [];
  const subjectOf = ({ table, column }: Drift): string => (column === undefined ? table : `${table}.${column}`);
  const identity = (drift: Drift): string => `${drift.repo} ${subjectOf(drift)} ${drift.only}`;
  const old = databaseOf(before);
  const known = new Set(driftOf(old).map(identity));
  const wasDeclared = ({ table, column }: Drift): boolean =>
    old.models.some(
      (it) =>
        it.table === table &&
        (column === undefined || it.columns.some(({ name, field }) => name === column || field === column)),
    );
  const spelling = (word: string): FileKey[] =>
    migrations.filter((key) => wholeWord(word, 'i').test(after.read(key) ?? ''));
  // A migration that spells the name where we read no step probably does what is needed, in a way that we do not read.
  const isSpelled = ({ word }: Drift): boolean => spelling(word).some((key) => !stepsSpell(after, key, word));
  const now = databaseOf(after);
  const unnamed = newColumnsOfOlderTables(now, old.models).filter(({ word }) => spelling(word).length === 0);
  const drifts = [...driftOf(now, old.models), ...unnamed].filter(
    (it) => !known.has(identity(it)) && (it.only === 'model' || wasDeclared(it)) && !isSpelled(it),
  );
  const ofNames = [...new Map(drifts.map((it) => [identity(it), it])).values()].map((drift) => {
    const subject = subjectOf(drift);
    const message =
      drift.only === 'model'
        ? `The model has ${subject}, but the migrations do not make it.`
        : `The model no longer has ${subject}, but no migration drops it.`;
    return findingAt(drift, subject, message);
  });
  // Any new migration may alter a column, in more ways than are read.
  const alterations = ofNames.length > 0 || migrations.length > 0 ? [] : alterationsBetween(old, now);
  return [
    ...ofNames,
    ...alterations.map((it) => findingAt(it, it.subject, `${it.subject} ${it.change}, but no migration says so.`)),
  ];
};

export function findingAt(place: Location, subject: string, message: string): ReviewFinding {
  const remedy = 'Add the migration.';
  return {
    rule: 'missing-migration',
    severity: 'warning',
    subject,
    ...placeOnly(place),
    message,
    remedy,
    affected: [],
  };
}

function touchesModel({ before, comparison }: Change): boolean {
  const sources = new Set(
    before.index.surface().nodes.table.flatMap((table) => [...table.sources, ...table.columns].map(keyOf)),
  );
  return comparison.files.some((file) => sources.has(keyOf(file)));
}

function stepsSpell(state: Inspector, key: FileKey, word: string): boolean {
  const inCode = state.findingsIn<StepsFinding>(key, 'migration-steps').flatMap(({ steps }) => steps);
  const steps = [...inCode, ...(state.assemblyInput.schemas.get(key)?.steps ?? [])];
  return wholeWord(word, 'i').test(steps.flatMap(namesInStep).join(' '));
}
