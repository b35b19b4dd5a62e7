import { isSetAtRunTime } from '../../coverage/guard-spots';
import { isHarmlessMiddleware } from '../../frameworks/shared/guards/guard-names';
import { namesRefusal } from '../../frameworks/shared/guards/refusals';
import { FlowPaths } from '../../graph/questions/flow-paths';
import { keyOf, type NodeId, splitFileKey } from '../../model/ids';
import { asRoute, entriesByUrl, entriesOf, type Entry, type Guard, type Route } from '../../model/surface';
import { wholeWord } from '../../text/patterns';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import { spellsRefusal } from './access-tests';
import type { Check } from './guard-checks';

/** A comment, an import or a line of one, or the head of a declaration. */
const APPLIES_NOTHING =
  /^(\/[/*]|\*|#|(import|from)\b|\w+,?$|(export |async |default )*(function|def|class) \w+\b(?!.*\bDepends\())|\brequire\(/;

/** Why the check may now be made where guards are not looked for. */
export function mayHaveMoved(change: Change, entry: Entry, guards: readonly Guard[]): string | undefined {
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

/** A guard that the change names in a new line, where the map sees no entry gain it, may be applied in a way that is not read. */
export function whereNamedAnew(change: Change, entry: Entry, guardNames: readonly string[]): string | undefined {
  const { before, after } = change;
  const handler = after.index.symbol(entry.handler ?? '');
  const ownLines = new Set((handler ? after.linesOf(handler) : []).map((line) => line.trim()));
  const linesOf = (text = ''): string[] => text.split('\n').map((line) => line.trim());
  const names = [...new Set(guardNames)].filter((name) => !isGainedByAny(change, name));
  for (const key of names.length > 0 ? change.written : []) {
    const { repo, path } = splitFileKey(key);
    if (!after.codebase.file(key) || after.isTest({ repo, path })) continue;
    const [oldLines, newLines] = [linesOf(before.read(change.fileBefore(key))), linesOf(after.read(key))];
    const known = new Set(oldLines);
    const entryLines = new Set(entriesOf(after.index.surface()).flatMap((it) => (keyOf(it) === key ? it.line : [])));
    const added = newLines.filter((line, at) => !known.has(line) && !ownLines.has(line) && !entryLines.has(at + 1));
    const named = names.find((name) => {
      const count = (lines: readonly string[]): number => lines.filter((line) => applies(line, name)).length;
      const removed = count(oldLines) + count(added) - count(newLines);
      // An entry that keeps the guard without its old line shows that the new line was read.
      return count(added) > 0 && removed <= entriesWith(before, name) - entriesWith(after, name);
    });
    if (named) return `${path} names ${named} anew, and may apply it in a way that is not read`;
  }
  return undefined;
}

function applies(line: string, name: string): boolean {
  const afterDeclaredName = line.replace(/^(export )?(const |let )?\w+ = /, '');
  return wholeWord(name).test(afterDeclaredName) && !APPLIES_NOTHING.test(line);
}

function entriesWith({ index }: Inspector, guard: string): number {
  return entriesOf(index.surface()).filter(({ guards }) => guards.includes(guard)).length;
}

function isGainedByAny({ after, keptEntries }: Change, name: string): boolean {
  const had = new Set(keptEntries.flatMap(([was, now]) => (was.guards.includes(name) ? now.id : [])));
  return entriesOf(after.index.surface()).some(({ id, guards }) => guards.includes(name) && !had.has(id));
}

/** The entry has kept the guard, whose code spells a refusal although none of its checks can be read. */
export function stillRefuses({ after }: Change, { name }: Guard, has: readonly Check[]): boolean {
  const checks = has.filter(({ guard }) => guard.name === name);
  const code = checks.flatMap(({ guard }) => guard.code ?? []).flatMap((id) => after.index.symbol(id) ?? []);
  return checks.every(({ isOnlyName }) => isOnlyName) && code.some((it) => after.linesOf(it).some(spellsRefusal));
}

/** The change writes the role or permission in several files, none of which had it before. */
export function isDefinedAnew(change: Change, { key }: Check): boolean {
  const spelling = wholeWord(key);
  const wasKnown = change.written.some((it) => change.before.linesMatching(it, spelling).length > 0);
  return !wasKnown && change.written.filter((it) => change.gains(it, spelling)).length > 1;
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

/** Middleware of a package's, or in a variable, that `entry` has and `other` lacks, and that may be a guard for all we know. */
export function unreadMiddleware({ index }: Inspector, entry: Entry, other: Entry | undefined): string[] {
  const isOurs = (name: string): boolean =>
    !isSetAtRunTime(index, entry, name) &&
    name.split('.').some((part) => index.symbolsNamed(part).some(({ kind }) => kind !== 'module'));
  const isOpen = (name: string): boolean =>
    !entry.guards.includes(name) && !isHarmlessMiddleware(name) && !isOurs(name);
  const shared = other ? asRoute(other).middleware : [];
  return asRoute(entry).middleware.filter((name) => !shared.includes(name) && isOpen(name));
}

/** A function counted as a guard for calling one, which the entry has itself. */
export function onlyRan(change: Change, { code = [] }: Guard, kept: readonly Guard[]): boolean {
  const keptCode = new Set(kept.flatMap((it) => it.code ?? []));
  const runsKept = (id: NodeId): boolean =>
    !keptCode.has(change.symbolNow(id)) &&
    change.before.index.edgesFrom(id).some(({ kind, to }) => kind === 'calls' && keptCode.has(change.symbolNow(to)));
  const wasEdited = (id: NodeId): boolean => change.comparison.symbols.some(({ before }) => before?.id === id);
  return code.some((id) => wasEdited(id) && runsKept(id));
}
