import { isDeepStrictEqual } from 'node:util';
import { onlyAsksForSignIn } from '../../frameworks/shared/guards/guard-names';
import { OWN_CHECK } from '../../frameworks/shared/guards/judge';
import { namesRefusal } from '../../frameworks/shared/guards/refusals';
import { keyOf, type NodeId, placeOnly, splitSymbolId } from '../../model/ids';
import { spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import { type Entry, type Guard } from '../../model/surface';
import { type Change, type Rule, verdict } from '../change';
import { droppedAskers, handsOnCaller } from './access-tests';
import {
  admitsMore,
  type Check,
  CheckReader,
  implies,
  isLesserArgument,
  isTurnedOver,
  nameOf,
  PRIVILEGE,
  type Renames,
} from './guard-checks';
import { isDefinedAnew, mayHaveMoved, onlyRan, stillRefuses, unreadMiddleware, whereNamedAnew } from './guard-doubts';

export const lostGuard: Rule = async (change) => {
  const { before, after, comparison } = change;
  const [old, now] = [before, after].map(({ index }) => new Map(index.surface().guards));
  const changedFiles = new Set(comparison.files.map(keyOf));
  const isEdited = ({ code = [] }: Guard): boolean => code.some((id) => changedFiles.has(splitSymbolId(id)?.key ?? ''));
  const renames = new Map(
    comparison.symbols.flatMap((it) => (it.change === 'renamed' ? [[it.before?.name, it.after?.name]] : [])),
  );
  const [readOld, readNow] = [new CheckReader(before, renames), new CheckReader(after, new Map())];
  const findings: ReviewFinding[] = [];
  for (const [was, entry] of change.keptEntries) {
    const isRenamedWithin = onlyRenames(change, was, entry, renames);
    const compared = (guards: Guard[] = []): Guard[] =>
      isRenamedWithin ? guards.filter(({ name }) => name !== OWN_CHECK) : guards;
    const [had, has] = [compared(old?.get(was.id)), compared(now?.get(entry.id))];
    const isSame = isDeepStrictEqual(had, has) && !had.some(isEdited);
    // A router that is no longer mounted has lost its guards, but serves nobody.
    if (entry.certainty === 'inferred' && was.certainty === 'static') continue;
    if (has.some((guard) => hasLostItsCode(change, guard, had))) continue;
    let loss: Loss | undefined;
    for (const [passed, passes] of isSame ? [] : guardsByMethod(change, had, has))
      loss ??= lossOf(change, entry, await readOld.checksOf(passed), await readNow.checksOf(passes));
    const found =
      loss ??
      lostWhole(change, entry, had, has) ??
      lostMiddleware(change, was, entry) ??
      (await lostAsker(change, was, entry, has));
    const remedy = 'Restore the check, or accept it under review: in ai-context.yaml.';
    if (found)
      findings.push({
        rule: 'lost-guard',
        subject: spellingOf(entry),
        ...placeOnly(entry),
        ...found,
        remedy,
        affected: [],
      });
  }
  return findings;
};

type Loss = Pick<ReviewFinding, 'severity' | 'message'>;

/** A guard that is still named, but whose code has gone by another name, lets nobody in: it is a broken reference. */
function hasLostItsCode(change: Change, { name, code }: Guard, had: readonly Guard[]): boolean {
  const isGone = (id: NodeId): boolean => id.endsWith(name.replace(/.*\./, '')) && !change.after.index.symbol(id);
  const wasRenamed = (id: NodeId): boolean =>
    isGone(id) && change.comparison.symbols.some((it) => it.change === 'renamed' && it.before?.id === id);
  return code === undefined && had.some((it) => it.name === name && it.code?.some(wasRenamed));
}

/** A check in a handler may be recognized by the name of what it calls, which a renaming does not take away. */
function onlyRenames({ before, after }: Change, was: Entry, entry: Entry, renames: Renames): boolean {
  if (renames.size === 0) return false;
  const [old, now] = [before.handlerText(was), after.handlerText(entry)];
  return old !== now && old.replace(/[\w$]+/g, (name) => renames.get(name) ?? name) === now;
}

/** What a caller passed and passes: whatever the method, and for each method that had guards of its own and is still there. */
function guardsByMethod(change: Change, had: readonly Guard[], has: readonly Guard[]): [Guard[], Guard[]][] {
  const methods = new Set(had.flatMap(({ onlyFor }) => onlyFor ?? []));
  const kept = [...methods].filter((id) => change.after.index.symbol(change.symbolNow(id)));
  const guarding = (guards: readonly Guard[], method: NodeId | undefined): Guard[] =>
    guards.filter(({ onlyFor }) => onlyFor === undefined || onlyFor === method);
  return [undefined, ...kept].map((id) => [guarding(had, id), guarding(has, id && change.symbolNow(id))]);
}

function lossOf(change: Change, entry: Entry, had: Check[], has: Check[]): Loss | undefined {
  const turned = had.find((check) => isTurnedOver(check, had, has));
  if (turned) return verdict(`${spellingOf(entry)} now lets in those whom ${nameOf(turned, has)} refused.`, undefined);
  const missingFrom = (others: Check[]) => (check: Check) => !others.some(({ key }) => key === check.key);
  const lost = had.filter(missingFrom(has)).filter((check) => !has.some((it) => implies(it, check)));
  const isEmptied = ({ isOnlyName, guard }: Check): boolean =>
    isOnlyName === true && had.some((it) => it.guard.name === guard.name);
  const gained = has.filter(missingFrom(had)).filter((check) => !isEmptied(check));
  const isPrivileged = ({ key, guard, isArgument }: Check): boolean =>
    PRIVILEGE.test(isArgument || guard.args ? key : `${key} ${guard.name}`);
  const isStronger = gained.some(isPrivileged) && !had.some(isPrivileged);
  if (lost.length === 0 || isStronger) return undefined;
  const isKept = ({ guard }: Check): boolean =>
    has.some((it) => it.guard.name === guard.name || sharesCode(change, guard, it.guard));
  const isWidened = lost.every((check) => gained.some((it) => admitsMore(it, check)));
  const isInside = (check: Check): boolean => isKept(check) && !check.isArgument;
  const isDemoted = lost.some(isPrivileged) && !has.some(isPrivileged);
  // A guard that words its checks anew is an edit of that guard, and no matter of each entry that has it.
  if (gained.length > 0 && !isDemoted && !isWidened && lost.every((it) => isInside(it) && it.guard.name !== OWN_CHECK))
    return undefined;
  const describe = (checks: Check[], all: Check[]): string =>
    [...new Set(checks.map((it) => nameOf(it, all)))].join(', ');
  // One guard of privilege for another: what the old one's arguments told may have let more callers in, not fewer.
  const successors = lost.every(({ isArgument }) => isArgument)
    ? has.filter(({ guard }) => PRIVILEGE.test(guard.name) && !had.some((it) => it.guard.name === guard.name))
    : [];
  const replacements = gained.length > 0 ? gained : successors;
  const instead = replacements.length > 0 ? `, and has ${describe(replacements, had)} instead` : '';
  const message = `${spellingOf(entry)} has lost ${describe(lost, has)}${instead}.`;
  const isReworded = lost.every(isKept) && gained.some(isInside) && lost.some(isInside);
  const asksForLess = lost.every((check) => gained.some((it) => isLesserArgument(it, check)));
  const isOrdered =
    replacements.length === 0 || isWidened || asksForLess || (isDemoted && !lost.every(isInside) && !isReworded);
  const guards = has.map(({ guard }) => guard);
  if (!isOrdered) return verdict(message, 'the old and the new check cannot be ordered');
  const isRenamed = gained.some((check) => check.isArgument && !isWidened && isDefinedAnew(change, check));
  if (isRenamed) return verdict(message, 'the change also writes that name elsewhere, and may only rename it');
  if (lost.every(({ guard }) => stillRefuses(change, guard, has)))
    return verdict(message, 'it still refuses, in a way that is not read');
  if (lost.every(({ guard }) => guard.name !== OWN_CHECK && onlyRan(change, guard, guards)))
    return verdict(message, 'it keeps the guard that this one ran');
  const isInHandler = (id: NodeId): boolean => id.startsWith(`${entry.handler}.`);
  const wasOwn = lost.every(({ guard }) => guard.name === OWN_CHECK || guard.code?.some(isInHandler));
  const mayBeInQuery =
    wasOwn && handsOnCaller(change, entry) ? 'its handler now hands the caller to other code' : undefined;
  const gone = lost.filter((check) => !isKept(check)).map(({ guard }) => guard.name);
  return verdict(message, mayHaveMoved(change, entry, guards) ?? whereNamedAnew(change, entry, gone) ?? mayBeInQuery);
}

/** A guard that is gone while others make the checks that could be read in it. It may have made more. */
function lostWhole(change: Change, entry: Entry, had: readonly Guard[], has: readonly Guard[]): Loss | undefined {
  const isAmong = (guard: Guard, others: readonly Guard[]): boolean =>
    others.some((it) => it.name === guard.name || sharesCode(change, guard, it) || sharesCode(change, it, guard));
  const asksMore = ({ name, code }: Guard): boolean =>
    code !== undefined && name !== OWN_CHECK && !namesRefusal(name) && !onlyAsksForSignIn(name.split('.').at(-1) ?? '');
  const isPrivileged = ({ name }: Guard): boolean => PRIVILEGE.test(name);
  const lost = had.filter((guard) => asksMore(guard) && !isAmong(guard, has));
  const isSwapped = has.some((guard) => !isAmong(guard, had));
  const isDemoted = lost.some(isPrivileged) && !has.some(isPrivileged);
  if (lost.length === 0 || (isSwapped && !isDemoted)) return undefined;
  const message = `${spellingOf(entry)} has lost ${lost.map(({ name }) => name).join(', ')}.`;
  return verdict(
    message,
    (isDemoted && !isSwapped) || has.length === 0
      ? mayHaveMoved(change, entry, has)
      : 'its other guards may check the same',
  );
}

/** Middleware that turns a caller away with another status than a guard's. */
async function lostAsker(change: Change, was: Entry, entry: Entry, has: readonly Guard[]): Promise<Loss | undefined> {
  const names = change.touches(entry) ? (await droppedAskers(change, was, entry)).map(({ name }) => name) : [];
  if (names.length === 0) return undefined;
  const isCovered = has.some(({ name }) => PRIVILEGE.test(name));
  const doubt = isCovered ? 'its guards may check the same' : mayHaveMoved(change, entry, has);
  return verdict(`${spellingOf(entry)} has lost ${names.join(', ')}.`, doubt);
}

function sharesCode(change: Change, old: Guard, now: Guard): boolean {
  return old.code?.some((id) => now.code?.includes(change.symbolNow(id))) ?? false;
}

function lostMiddleware({ before, after }: Change, was: Entry, entry: Entry): Loss | undefined {
  const lost = unreadMiddleware(before, was, entry);
  if (lost.length === 0 || unreadMiddleware(after, entry, was).length >= lost.length) return undefined;
  return verdict(
    `${spellingOf(entry)} has lost ${lost.join(', ')}.`,
    'that middleware cannot be read, and may be no guard',
  );
}
