import { isDeepStrictEqual } from 'node:util';
import { isHarmlessMiddleware, onlyAsksForSignIn } from '../../frameworks/shared/guards/guard-names';
import { OWN_CHECK } from '../../frameworks/shared/guards/judge';
import { namesRefusal } from '../../frameworks/shared/guards/refusals';
import { FlowPaths } from '../../graph/questions/flow-paths';
import { keyOf, type NodeId, placeOnly, splitSymbolId } from '../../model/ids';
import { spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import { asRoute, entriesByUrl, type Entry, type Guard, type Route } from '../../model/surface';
import { wholeWord } from '../../text/patterns';
import { type Change, type Rule, verdict } from '../change';
import type { Inspector } from '../inspector';
import { droppedAskers, handsOnCaller, spellsRefusal } from './access-tests';
import { admitsMore, type Check, CheckReader, implies, isTurnedOver, nameOf } from './guard-checks';

const PRIVILEGE = /admin|owner|superuser|staff|moderat|manage/i;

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
    const [had = [], has = []] = [old?.get(was.id), now?.get(entry.id)];
    const isSame = isDeepStrictEqual(had, has) && !had.some(isEdited);
    // A router that is no longer mounted has lost its guards, but serves nobody.
    if (entry.certainty === 'inferred' && was.certainty === 'static') continue;
    const loss = isSame ? undefined : lossOf(change, entry, await readOld.checksOf(had), await readNow.checksOf(has));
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
  const isInside = (check: Check): boolean => isKept(check) && !check.isArgument;
  const isDemoted = lost.some(isPrivileged) && !has.some(isPrivileged);
  // A guard that words its checks anew is an edit of that guard, and no matter of each entry that has it.
  if (gained.length > 0 && !isDemoted && lost.every((it) => isInside(it) && it.guard.name !== OWN_CHECK))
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
  const isWidened = lost.every((check) => gained.some((it) => admitsMore(it, check)));
  const isOrdered = replacements.length === 0 || isWidened || (isDemoted && !lost.every(isInside));
  const guards = has.map(({ guard }) => guard);
  if (!isOrdered) return verdict(message, 'the old and the new check cannot be ordered');
  const isRenamed = gained.some((check) => check.isArgument && !isWidened && isDefinedAnew(change, entry, check));
  if (isRenamed) return verdict(message, 'the change also writes that name elsewhere, and may only rename it');
  const isInHandler = (id: NodeId): boolean => id.startsWith(`${entry.handler}.`);
  const wasOwn = lost.every(({ guard }) => guard.name === OWN_CHECK || guard.code?.some(isInHandler));
  const mayBeInQuery =
    wasOwn && handsOnCaller(change, entry) ? 'its handler now hands the caller to other code' : undefined;
  return verdict(message, mayHaveMoved(change, entry, guards) ?? mayBeInQuery);
}

/** The change has brought in the role or permission, which no file that it wrote had before. */
function isDefinedAnew(change: Change, entry: Entry, { key }: Check): boolean {
  const spelling = wholeWord(key);
  const wasKnown = change.written.some((it) => change.before.linesMatching(it, spelling).length > 0);
  return !wasKnown && change.written.some((it) => it !== keyOf(entry) && change.gains(it, spelling));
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
    isDemoted && !isSwapped ? mayHaveMoved(change, entry, has) : 'its other guards may check the same',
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

/** Why the check may now be made where guards are not looked for. */
function mayHaveMoved(change: Change, entry: Entry, guards: readonly Guard[]): string | undefined {
  const { before, after, comparison } = change;
  const was = change.keptEntries.find(([, it]) => it === entry)?.[0];
  const [gained] = [...unreadMiddleware(after, entry, was), ...newGuardGaps(change, entry)];
  if (gained) return `it may have gained ${gained}, which cannot be read`;
  const checking = [entry.handler ?? '', ...guards.flatMap(({ code }) => code ?? [])];
  const below = new Set(new FlowPaths(after.graph).nodesAround(checking, 'down'));
  // What the guards that it keeps ran all along is no new place for the check.
  const [, had = []] = before.index.surface().guards.find(([id]) => id === was?.id) ?? [];
  const kept = had.filter((old) => guards.some(({ name }) => name === old.name));
  const checkedBefore = [was?.handler ?? '', ...kept.flatMap(({ code }) => code ?? [])];
  const wasBelow = new Set(
    new FlowPaths(before.graph).nodesAround(checkedBefore, 'down').map((id) => change.symbolNow(id)),
  );
  const refusals = (state: Inspector, id: NodeId | undefined): number => {
    const symbol = state.index.symbol(id ?? '');
    const lines = symbol ? state.linesOf(symbol) : [];
    return lines.filter(spellsRefusal).length;
  };
  const edited = comparison.symbols.find(
    (it) =>
      it.after &&
      it.after.kind !== 'module' &&
      refusals(after, it.after.id) > refusals(before, it.before?.id) &&
      (below.has(it.after.id) || !(after.isTest(it.after) || servesElsewhere(change, it.after.id, entry))),
  );
  const called = [...below].find(
    (id) => !wasBelow.has(id) && !checking.includes(id) && !namesRefusal(id) && refusals(after, id) > 0,
  );
  const suspect = edited?.after ?? after.index.symbol(called ?? '');
  return suspect && `the check may have moved into ${suspect.qualifiedName}`;
}

/** Code that may pick or make checks in a way that is not followed, such as a view's `get_permissions`. */
function newGuardGaps({ before, after }: Change, { repo }: Entry): string[] {
  const [old = [], now = []] = [before, after].map(({ index }) =>
    index.surface().gaps.flatMap((gap) => (gap.kind === 'guard' && gap.repo === repo ? gap.name : [])),
  );
  return now.filter((name) => !old.includes(name));
}

/** It is the handler of a route that no request for `entry` passes. */
function servesElsewhere({ after }: Change, id: NodeId, entry: Entry): boolean {
  const served = entriesByUrl(after.index.surface()).filter(({ handler }) => handler === id);
  const isApart = ({ method, pattern }: Route): boolean =>
    method !== 'ANY' && !/[*?]/.test(pattern) && pattern !== asRoute(entry).pattern;
  return served.length > 0 && served.every(isApart);
}

/** A package's middleware that `entry` has and `other` lacks, and that may be a guard for all we know. */
function unreadMiddleware({ index }: Inspector, entry: Entry, other: Entry | undefined): string[] {
  const isOurs = (name: string): boolean =>
    name.split('.').some((part) => index.symbolsNamed(part).some(({ kind }) => kind !== 'module'));
  const isOpen = (name: string): boolean =>
    !entry.guards.includes(name) && !isHarmlessMiddleware(name) && !isOurs(name);
  const shared = other ? asRoute(other).middleware : [];
  return asRoute(entry).middleware.filter((name) => !shared.includes(name) && isOpen(name));
}

function lostMiddleware({ before, after }: Change, was: Entry, entry: Entry): Loss | undefined {
  const lost = unreadMiddleware(before, was, entry);
  if (lost.length === 0 || unreadMiddleware(after, entry, was).length >= lost.length) return undefined;
  return verdict(
    `${spellingOf(entry)} has lost ${lost.join(', ')}.`,
    'that middleware cannot be read, and may be no guard',
  );
}
