import { lineKeyOf, placeOnly } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import { placesOf, type Rule, verdict } from '../change';
import { unimplementedMethods } from '../references/abstract-methods';
import { awaitedPlainCalls, misfitConstructions, unawaitedCalls } from '../references/changed-calls';
import { misfitAttributes } from '../references/component-attributes';
import { lostAttachedKeys, lostContextKeys } from '../references/context-keys';
import { lostDataKeys } from '../references/data-keys';
import { lostDeclaredKeys } from '../references/declared-keys';
import { allLostMembers, dependentFiles } from '../references/dependents';
import { lostDjangoWiring } from '../references/django-wiring';
import { inventedNames } from '../references/invented-names';
import { withLibraryBase } from '../references/library-bases';
import { lostActions } from '../references/lost-actions';
import { lostAssets, lostWorkers } from '../references/lost-assets';
import { lostBusHandlers } from '../references/lost-bus-handlers';
import { lostExports, lostFiles, type LostUse } from '../references/lost-imports';
import { lostOverrides } from '../references/lost-overrides';
import { lostProviders } from '../references/lost-providers';
import { lostModelNames, lostRelations } from '../references/lost-relations';
import { misusedMembers } from '../references/member-kinds';
import { unpairedMetadataKeys } from '../references/metadata-keys';
import { lostMigrationParents } from '../references/migration-parents';
import { misfitCalls } from '../references/misfit-arguments';
import { misfilledLinks } from '../references/named-links';
import { narrowOverrides } from '../references/narrow-overrides';
import { narrowedQueries } from '../references/narrowed-queries';
import { misfitNewCalls } from '../references/new-arguments';
import { lostPackageExports } from '../references/package-exports';
import { linksLackingParameters, misnamedParameters, skippedLoaders } from '../references/path-parameters';
import { lostPrismaNames } from '../references/prisma-names';
import { lostQuotedNames } from '../references/quoted-names';
import { renamedFields } from '../references/renamed-fields';
import { renamedOptions } from '../references/renamed-options';
import { renamedVariables } from '../references/renamed-variables';
import { misreadResults } from '../references/result-shapes';
import { lostRowProperties } from '../references/row-properties';
import { hooksOnServer } from '../references/server-components';
import { lostTemplateParts } from '../references/template-files';
import { lostTemplateKeys } from '../references/template-keys';
import { lostInTemplates } from '../references/template-names';
import { validatorsOfLostFields } from '../references/validated-fields';
import { misusedValues } from '../references/value-kinds';
import { wrappedExports } from '../references/wrapped-exports';
import { oneSidedKeys } from '../texts/agreed-texts';
import { unknownFiles } from '../texts/unknown-files';

export const brokenReference: Rule = async (change) => {
  const { after } = change;
  const imports = dependentFiles(change).flatMap((key) => {
    const tracer = after.tracer(key);
    return tracer ? [...lostFiles(change, tracer.file), ...lostExports(change, tracer)] : [];
  });
  const lost = await allLostMembers(change);
  const members = [
    ...lost.flatMap((it) => (it.ofModel ? withLibraryBase(change, it) : it)),
    ...renamedFields(change, lost),
    ...(await misusedMembers(change)),
    ...(await misusedValues(change)),
    ...wrappedExports(change),
    ...lostRowProperties(change),
    ...(await narrowedQueries(change)),
    ...validatorsOfLostFields(change),
  ];
  const groups = new Map<string, LostUse[]>();
  const calls = [
    ...misfitCalls(change),
    ...misfitConstructions(change),
    ...unimplementedMethods(change),
    ...lostOverrides(change),
    ...narrowOverrides(change),
    ...unawaitedCalls(change),
    ...awaitedPlainCalls(change),
    ...(await renamedOptions(change)),
    ...(await misreadResults(change)),
  ];
  const imported = new Set(imports.map(({ at }) => lineKeyOf(at)));
  const names = [
    ...lostQuotedNames(change),
    ...lostDeclaredKeys(change),
    ...lostDataKeys(change),
    ...[...lostAssets(change), ...lostWorkers(change)].filter(({ at }) => !imported.has(lineKeyOf(at))),
    ...lostPackageExports(change).filter(({ at }) => !imported.has(lineKeyOf(at))),
    ...misfitAttributes(change),
    ...lostInTemplates(change),
    ...lostTemplateKeys(change),
    ...lostTemplateParts(change),
    ...misnamedParameters(change),
    ...skippedLoaders(change),
    ...linksLackingParameters(change),
    ...lostRelations(change),
    ...lostModelNames(change),
    ...lostDjangoWiring(change),
    ...lostMigrationParents(change),
    ...lostProviders(change),
    ...lostBusHandlers(change),
    ...unpairedMetadataKeys(change),
    ...lostActions(change),
    ...hooksOnServer(change),
    ...lostPrismaNames(change),
    ...renamedVariables(change),
  ];
  const broken = [...imports, ...members, ...calls, ...names];
  const reported = new Set(broken.map(({ at }) => lineKeyOf(at)));
  const slips = [
    ...lostContextKeys(change),
    ...lostAttachedKeys(change),
    ...inventedNames(change),
    ...misfitNewCalls(change),
    ...misfilledLinks(change),
    ...oneSidedKeys(change),
    ...unknownFiles(change),
  ];
  for (const use of [...broken, ...slips.filter(({ at }) => !reported.has(lineKeyOf(at)))])
    addToList(groups, `${use.subject}\n${use.problem}`, use);
  return Array.from(groups.values(), (uses): ReviewFinding => {
    const { subject, problem, remedy, at, doubt } = uses.find((it) => it.doubt === undefined) ?? (uses[0] as LostUse);
    const affected = placesOf(uses.map((it) => it.at));
    return { rule: 'broken-reference', subject, ...placeOnly(at), ...verdict(problem, doubt), remedy, affected };
  });
};
