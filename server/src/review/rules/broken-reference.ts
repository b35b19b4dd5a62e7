import { lineKeyOf, placeOnly } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import { type Change, placesOf, type Rule, verdict } from '../change';
import { MISUSES } from '../misuses';
import { unimplementedMethods } from '../references/abstract-methods';
import { awaitedPlainCalls, misfitConstructions, unawaitedCalls } from '../references/changed-calls';
import { misfitAttributes } from '../references/component-attributes';
import { lostAttachedKeys, lostContextKeys } from '../references/context-keys';
import { lostDataKeys } from '../references/data-keys';
import { lostDeclaredKeys } from '../references/declared-keys';
import { allLostMembers, dependentFiles } from '../references/dependents';
import { lostDjangoWiring } from '../references/django-wiring';
import { inventedNames } from '../references/invented-names';
import { lostQuerySetMethods, withLibraryBase } from '../references/library-bases';
import { lostActions } from '../references/lost-actions';
import { lostAssets, lostWorkers } from '../references/lost-assets';
import { lostConsumerMethods } from '../references/consumer-methods';
import { lostBusHandlers } from '../references/lost-bus-handlers';
import { lostExports, lostFiles, type LostUse, type ReferenceCheck } from '../references/lost-imports';
import { lostProviders } from '../references/lost-providers';
import { lostModelNames, lostRelations } from '../references/lost-relations';
import { unpairedMetadataKeys } from '../references/metadata-keys';
import { lostMigrationParents } from '../references/migration-parents';
import { misfitCalls } from '../references/misfit-arguments';
import { misfilledLinks } from '../references/named-links';
import { misfitNewCalls } from '../references/new-arguments';
import { lostPackageExports } from '../references/package-exports';
import { linksLackingParameters, misnamedParameters, skippedLoaders } from '../references/path-parameters';
import { lostPrismaNames } from '../references/prisma-names';
import { lostQuotedNames } from '../references/quoted-names';
import { renamedFields } from '../references/renamed-fields';
import { renamedOptions } from '../references/renamed-options';
import { renamedVariables } from '../references/renamed-variables';
import { lostRouteNames } from '../references/route-names';
import { lostRowProperties } from '../references/row-properties';
import { hooksOnServer } from '../references/server-components';
import { lostTemplateParts } from '../references/template-files';
import { lostTemplateKeys } from '../references/template-keys';
import { lostInTemplates } from '../references/template-names';
import { validatorsOfLostFields } from '../references/validated-fields';
import { oneSidedKeys } from '../texts/agreed-texts';
import { unknownFiles } from '../texts/unknown-files';

const OF_MEMBERS: ReferenceCheck[] = [lostMembers, lostQuerySetMethods, lostRowProperties, validatorsOfLostFields];
const OF_CALLS: ReferenceCheck[] = [
  misfitCalls,
  misfitConstructions,
  unimplementedMethods,
  unawaitedCalls,
  awaitedPlainCalls,
  renamedOptions,
];
/** Names in texts, markup and settings. */
const OF_NAMES: ReferenceCheck[] = [
  lostQuotedNames,
  lostDeclaredKeys,
  lostDataKeys,
  misfitAttributes,
  lostInTemplates,
  lostTemplateKeys,
  lostTemplateParts,
  misnamedParameters,
  skippedLoaders,
  linksLackingParameters,
  lostRouteNames,
  lostRelations,
  lostModelNames,
  lostDjangoWiring,
  lostMigrationParents,
  lostProviders,
  lostBusHandlers,
  lostConsumerMethods,
  unpairedMetadataKeys,
  lostActions,
  hooksOnServer,
  lostPrismaNames,
  renamedVariables,
];
/** These count only on a line that no other check reports. */
const OF_SLIPS: ReferenceCheck[] = [
  lostContextKeys,
  lostAttachedKeys,
  inventedNames,
  misfitNewCalls,
  misfilledLinks,
  oneSidedKeys,
  unknownFiles,
];

export const brokenReference: Rule = async (change) => {
  const broken = await foundBy([lostImports, ...OF_MEMBERS, ...OF_CALLS, ...MISUSES, ...OF_NAMES], change);
  const slips = onOtherLines(await foundBy(OF_SLIPS, change), broken);
  const groups = new Map<string, LostUse[]>();
  for (const use of [...broken, ...slips]) addToList(groups, `${use.subject}\n${use.problem}`, use);
  return Array.from(groups.values(), (uses): ReviewFinding => {
    const { subject, problem, remedy, at, doubt } = uses.find((it) => it.doubt === undefined) ?? (uses[0] as LostUse);
    const affected = placesOf(uses.map((it) => it.at));
    return { rule: 'broken-reference', subject, ...placeOnly(at), ...verdict(problem, doubt), remedy, affected };
  });
};

async function foundBy(checks: ReferenceCheck[], change: Change): Promise<LostUse[]> {
  const found: LostUse[][] = [];
  for (const check of checks) found.push(await check(change));
  return found.flat();
}

function onOtherLines(uses: LostUse[], reported: LostUse[]): LostUse[] {
  const lines = new Set(reported.map(({ at }) => lineKeyOf(at)));
  return uses.filter(({ at }) => !lines.has(lineKeyOf(at)));
}

function lostImports(change: Change): LostUse[] {
  const imports = dependentFiles(change).flatMap((key) => {
    const tracer = change.after.tracer(key);
    return tracer ? [...lostFiles(change, tracer.file), ...lostExports(change, tracer)] : [];
  });
  const others = [...lostAssets(change), ...lostWorkers(change), ...lostPackageExports(change)];
  return [...imports, ...onOtherLines(others, imports)];
}

async function lostMembers(change: Change): Promise<LostUse[]> {
  const lost = await allLostMembers(change);
  return [...lost.flatMap((it) => (it.ofModel ? withLibraryBase(change, it) : it)), ...renamedFields(change, lost)];
}
