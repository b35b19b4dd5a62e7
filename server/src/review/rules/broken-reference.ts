import { semanticsOf } from '../../languages/file-kinds';
import { type FileKey, keyOf, placeOnly } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import { wholeWord } from '../../text/patterns';
import { termsOf } from '../../text/words';
import { type Change, placesOf, type Rule, verdict } from '../change';
import { misfitConstructions, unawaitedCalls } from '../references/changed-calls';
import { lostExports, lostFiles, type LostUse } from '../references/lost-imports';
import { type LostMember, lostMembers, vanishedNames } from '../references/lost-members';
import { lostRelations } from '../references/lost-relations';
import { misfitCalls } from '../references/misfit-arguments';
import { misnamedParameters } from '../references/path-parameters';
import { lostQuotedNames } from '../references/quoted-names';
import { renamedOptions } from '../references/renamed-options';

/** Beyond the files that link to the change, a name is looked for only if at most this many spell it. */
const MAX_SPELLING_FILES = 60;

const OF_ANY_MODEL =
  /^(_|(a?save|a?delete|clean|full_clean|refresh_from_db|validate|update|destroy|remove|reload|restore|create|init|query|get|set|dict|json|copy|toJSON)$|(find|get_|set_|check_|has_|is_|model_|email_|natural_))/;

const membersByChange = new WeakMap<Change, Promise<LostMember[]>>();

export const brokenReference: Rule = async (change) => {
  const { after } = change;
  const imports = dependentFiles(change).flatMap((key) => {
    const tracer = after.tracer(key);
    return tracer ? [...lostFiles(change, tracer.file), ...lostExports(change, tracer)] : [];
  });
  const members = (await allLostMembers(change)).filter((it) => !it.ofModel || wasOwnMethodOfModel(change, it));
  const groups = new Map<string, LostUse[]>();
  const calls = [
    ...misfitCalls(change),
    ...misfitConstructions(change),
    ...unawaitedCalls(change),
    ...(await renamedOptions(change)),
  ];
  const names = [...lostQuotedNames(change), ...misnamedParameters(change), ...lostRelations(change)];
  for (const use of [...imports, ...members, ...calls, ...names])
    addToList(groups, `${use.subject}\n${use.problem}`, use);
  return Array.from(groups.values(), (uses): ReviewFinding => {
    const { subject, problem, remedy, at, doubt } = uses.find((it) => it.doubt === undefined) ?? (uses[0] as LostUse);
    const affected = placesOf(uses.map((it) => it.at));
    return { rule: 'broken-reference', subject, ...placeOnly(at), ...verdict(problem, doubt), remedy, affected };
  });
};

/** An ORM's base class has few methods, so one of another name cannot have been left to it. */
function wasOwnMethodOfModel({ before, after }: Change, { ofModel, name }: LostMember): boolean {
  const isModel = after.index
    .surface()
    .nodes.table.some(({ sources }) => sources.some(({ symbol }) => symbol === ofModel));
  const old = before.index.symbolsNamed(name).find(({ id }) => id === `${ofModel}.${name}`);
  const isCode = before.codebase
    .file(old && keyOf(old))
    ?.code.scopes.some(({ named, owner }) => named && owner === old?.qualifiedName);
  const hasHeir = after.graph.hierarchy.descendants(ofModel ?? '').some((id) => after.index.symbol(`${id}.${name}`));
  return isModel && isCode === true && !hasHeir && !OF_ANY_MODEL.test(name);
}

/** The changed files, those that imported one, also through barrels, and those that have lost an edge. */
function dependentFiles(change: Change): FileKey[] {
  const { before, after, comparison } = change;
  const changed = new Set(comparison.files.map(keyOf));
  const users = new Set([...changed, ...comparison.edges.removed.map(keyOf)]);
  for (const key of changed) {
    for (const user of before.index.filesUsing(key)) {
      users.add(user);
      const { reexports = [], calls = [] } = before.codebase.file(user)?.code ?? {};
      if (reexports.length > 0 || calls.length === 0) changed.add(user);
    }
  }
  return [...new Set([...users].map((key) => change.fileNow(key)))].filter((key) => after.index.file(key));
}

/** Those of models are for the rule on columns to judge. */
export function allLostMembers(change: Change): Promise<LostMember[]> {
  const found = membersByChange.get(change) ?? findLostMembers(change);
  membersByChange.set(change, found);
  return found;
}

async function findLostMembers(change: Change): Promise<LostMember[]> {
  const { after } = change;
  const dependent = new Set(dependentFiles(change));
  const namesByFile = new Map<FileKey, string[]>();
  for (const name of vanishedNames(change)) {
    const spelling = termsOf(name).length > 0 ? after.filesWith(name).map(({ key }) => key) : [...dependent];
    const keys = spelling.length > MAX_SPELLING_FILES ? spelling.filter((key) => dependent.has(key)) : spelling;
    const word = wholeWord(name);
    for (const key of keys) if (semanticsOf(key) && word.test(after.read(key) ?? '')) addToList(namesByFile, key, name);
  }
  const lost: LostMember[] = [];
  for (const [key, names] of namesByFile) lost.push(...(await lostMembers(change, key, new Set(names))));
  return lost;
}
