import { isDeepStrictEqual } from 'node:util';
import { changedNodes } from '../changes/changed-nodes';
import type { Comparison, FileChange } from '../changes/compare';
import { strandedUses } from './stranded-uses';
import { type Completeness, completenessOf } from '../coverage/blind-spot';
import { routeShape } from '../graph/route-matching';
import { NODE_KINDS, type SurfaceKind } from '../model/node-kinds';
import type { CallOptions } from '../model/progress';
import { REVIEW_RULES, type ReviewFinding, type ReviewSettings, SEVERITIES } from '../model/review';
import { compareLocations } from '../text/order';
import { blindSpotsOfChange } from './blind-spots';
import type { Change, Rule } from './change';
import { withAlikeGathered } from './gather';
import { lostLayers } from './lost-layers';
import { brokenReference } from './rules/broken-reference';
import { brokenRequest } from './rules/broken-request';
import { configuredRequests } from './rules/configured-requests';
import { documentRules } from './rules/documents';
import { droppedColumn } from './rules/dropped-column';
import { exposedFields } from './rules/exposed-fields';
import { misfitGraphqlDocuments } from './rules/graphql-documents';
import { leftBehind } from './rules/left-behind';
import { lostGuard } from './rules/lost-guard';
import { lostIntents } from './rules/lost-intents';
import { lostStatuses } from './rules/lost-statuses';
import { migrationForks } from './rules/migration-forks';
import { missingInput } from './rules/missing-input';
import { missingMigration } from './rules/missing-migration';
import { missingPayload } from './rules/missing-payload';
import { orphanJob } from './rules/orphan-job';
import { outOfScope } from './rules/out-of-scope';
import { outdatedPassages } from './rules/outdated-passages';
import { recordRules } from './rules/records';
import { refusedMethods } from './rules/refused-methods';
import { removedEntry } from './rules/removed-entry';
import { removedField } from './rules/removed-field';
import { removedPageField } from './rules/removed-page-field';
import { lostRowSecurity } from './rules/row-security';
import { shadowedRoute } from './rules/shadowed-route';
import { droppedRoutine, misfitRoutineCalls, unknownSqlNames } from './rules/sql-names';
import { trailingSlashes } from './rules/trailing-slashes';
import { unconditionalWrites } from './rules/unconditional-writes';
import { unguardedEntry } from './rules/unguarded-entry';
import { unknownColumns } from './rules/unknown-columns';
import { unhandledJobNames } from './rules/unhandled-job-names';
import { unloadedEntries, unstartedWorkers } from './rules/unloaded-entries';
import { unmigratedEnums } from './rules/unmigrated-enums';
import { weakenedCode } from './rules/weakened-code';
import { spelledColumns } from './spelled-columns';
import { spelledFields } from './spelled-fields';
import { spelledKeys } from './spelled-keys';
import { spelledValues } from './spelled-values';
import { type SelectedTest, selectTests } from './tests/select';
import { oneSidedTexts } from './texts/agreed-texts';

/** In the application's own terms. */
export interface ApplicationChange {
  kind: SurfaceKind | 'column';
  name: string;
  change: 'added' | 'removed' | 'changed';
}

export interface Review extends Completeness {
  items: ReviewFinding[];
  /** Those that the configuration accepts. */
  accepted: (ReviewFinding & { why: string })[];
  changes: ApplicationChange[];
  files: FileChange[];
  tests: SelectedTest[];
  commands: string[];
  /** Set where every test must run, to the reason. */
  runAll?: string;
}

const RULES: readonly Rule[] = [
  brokenRequest,
  refusedMethods,
  shadowedRoute,
  trailingSlashes,
  lostStatuses,
  lostIntents,
  brokenReference,
  droppedColumn,
  droppedRoutine,
  misfitRoutineCalls,
  unknownSqlNames,
  unknownColumns,
  removedField,
  removedPageField,
  misfitGraphqlDocuments,
  orphanJob,
  unhandledJobNames,
  lostGuard,
  lostRowSecurity,
  weakenedCode,
  unconditionalWrites,
  missingInput,
  missingPayload,
  missingMigration,
  unmigratedEnums,
  migrationForks,
  unguardedEntry,
  removedEntry,
  unloadedEntries,
  unstartedWorkers,
  exposedFields,
  configuredRequests,
  recordRules,
  documentRules,
  outdatedPassages,
  outOfScope,
  leftBehind,
];

/** Says what a change has broken. */
export async function reviewChange(change: Change, call: CallOptions): Promise<Review> {
  const { project, after, comparison } = change;
  const found: ReviewFinding[] = [];
  for (const rule of change.files.length > 0 ? RULES : [outOfScope]) {
    call.signal?.throwIfAborted();
    found.push(...(await rule(change)));
  }
  const { items: tests, commands, runAll } = selectTests(after, after.graph, changedNodes(comparison), comparison);
  return {
    ...configured(withoutEchoes(found), project.config.review),
    changes: applicationChanges(comparison),
    files: change.files,
    tests,
    commands,
    runAll,
    ...completenessOf([
      ...strandedUses(change, found),
      ...blindSpotsOfChange(change),
      ...spelledColumns(change, found),
      ...spelledFields(change, found),
      ...spelledKeys(change, found),
      ...spelledValues(change),
      ...oneSidedTexts(change, found),
      ...lostLayers(change),
    ]),
  };
}

/**
 * An entry whose callers are broken needs no second finding for being gone. One lost guard is found by two rules, and one
 * lost field for each route of its handler.
 */
function withoutEchoes(findings: ReviewFinding[]): ReviewFinding[] {
  const broken = new Set(
    findings.flatMap(({ rule, subject }) => (rule === 'broken-request' || rule === 'orphan-job' ? subject : [])),
  );
  const saysSame = (a: ReviewFinding, b: ReviewFinding): boolean =>
    a.rule === b.rule &&
    a.subject === b.subject &&
    (a.rule === 'lost-guard' || isDeepStrictEqual(a.affected, b.affected));
  const isRepeat = (finding: ReviewFinding): boolean =>
    /^(lost-guard|removed-field)$/.test(finding.rule) && findings.find((it) => saysSame(it, finding)) !== finding;
  return findings.filter((it) => !isRepeat(it) && (it.rule !== 'removed-entry' || !broken.has(it.subject)));
}

function configured(findings: ReviewFinding[], { rules, accept }: ReviewSettings): Pick<Review, 'items' | 'accepted'> {
  const order = Object.keys(REVIEW_RULES);
  const rank = ({ severity, rule }: ReviewFinding): number =>
    SEVERITIES.indexOf(severity) * order.length + order.indexOf(rule);
  const plain = (subject: string): string => routeShape(subject.replace(/\/:\w+/g, '/{}')).toLowerCase();
  const result: Pick<Review, 'items' | 'accepted'> = { items: [], accepted: [] };
  for (const finding of findings) {
    const severity = rules[finding.rule] ?? finding.severity;
    const why = accept.find(
      ({ rule, subject }) => rule === finding.rule && plain(subject) === plain(finding.subject),
    )?.why;
    if (severity === 'off') continue;
    if (why === undefined) result.items.push({ ...finding, severity });
    else result.accepted.push({ ...finding, severity, why });
  }
  result.items.sort((a, b) => rank(a) - rank(b) || compareLocations(a, b));
  return { ...result, items: withAlikeGathered(result.items) };
}

function applicationChanges({ nodes }: Comparison): ApplicationChange[] {
  return nodes.flatMap(({ change, kind, before, after, parts }): ApplicationChange[] => {
    const name = (after ?? before)?.name ?? '';
    if (change === 'renamed')
      return [
        { kind, name: before?.name ?? '', change: 'removed' },
        { kind, name, change: 'added' },
      ];
    const columns = NODE_KINDS[kind].role === 'resource' ? parts : [];
    return [
      { kind, name, change },
      ...columns.map((part): ApplicationChange => ({
        kind: 'column',
        name: `${name}.${part.name}`,
        change: part.change,
      })),
    ];
  });
}
