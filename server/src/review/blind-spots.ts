import type { SymbolChange } from '../changes/symbol-changes';
import { blindSpotsOfUsers } from '../coverage/answer-spots';
import { bareServers } from '../coverage/bare-servers';
import { type BlindSpot, blindSpot } from '../coverage/blind-spot';
import { gapSpots, routeSpots } from '../coverage/gap-spots';
import { NOT_SEARCHED } from '../coverage/search-limit';
import { languageSpots, skippedSpots } from '../coverage/unread-files';
import { unreadFrameworks } from '../coverage/unread-frameworks';
import { OWN_CHECK } from '../frameworks/shared/guards/judge';
import { keyOf, type Location, locationOf, type NodeId, splitFileKey } from '../model/ids';
import { ownerIdOf } from '../model/owner-symbol';
import { wholeWord } from '../text/patterns';
import type { Change } from './change';

/** What could hide a finding: changed code that is not read, and unseen users of what the change took away. */
export function blindSpotsOfChange(change: Change): BlindSpot[] {
  const { before, after, comparison, written } = change;
  const files = comparison.files.flatMap((it) => after.index.file(keyOf(it)) ?? before.index.file(keyOf(it)) ?? []);
  const isWritten = (place: Location): boolean => written.includes(keyOf(place));
  const frameworks = written.length > 0 ? unreadFrameworks(after) : [];
  const broken = written.flatMap((key) => {
    const line = after.index.outline(key)?.errorLine;
    const { path } = splitFileKey(key);
    return line === undefined
      ? []
      : blindSpot(
          'file',
          path,
          locationOf(key, line),
          `${path} has a syntax error, so it is not wholly read. Mend that first.`,
        );
  });
  const unsettled = [
    ...routeSpots(after.index),
    ...bareServers(after),
    ...gapSpots(after.index, 'request'),
    ...gapSpots(after.index, 'query'),
  ];
  return [
    ...languageSpots(files),
    ...frameworks.filter(({ name }) => written.some((key) => after.read(key)?.includes(name))),
    ...broken,
    ...editedGuards(change),
    ...skippedSpots(after, /\S/).filter(
      (spot) => isWritten(spot) || !before.index.skipped().some((it) => keyOf(it) === keyOf(spot)),
    ),
    ...unsettled.filter(isWritten),
    ...blindSpotsOfUsers(before, before.graph, takenAway(change)).flatMap((spot) => spotNow(change, spot) ?? []),
  ];
}

/** What is no longer there as its users knew it. Entries and tables come first, since only so many are searched for. */
function takenAway(change: Change): NodeId[] {
  const { before, comparison } = change;
  const isIntact = ({ change: what, before: old, after: now }: SymbolChange): boolean => {
    if (!old || !now || old.signature !== now.signature) return false;
    const goesWithClass = old.parent !== undefined && change.symbolNow(ownerIdOf(old)) === ownerIdOf(now);
    return what === 'changed' || (what === 'moved' && goesWithClass);
  };
  const symbols = comparison.symbols.flatMap((it) => (isIntact(it) ? [] : (it.before ?? [])));
  const nodes = comparison.nodes.flatMap(({ kind, change: what, before: old, parts }) => {
    const losesColumn = kind === 'table' && parts.some((it) => it.change === 'removed');
    return old && (what !== 'changed' || losesColumn) ? old.id : [];
  });
  return [...nodes, ...symbols.filter((it) => it.kind !== 'handler' && !before.isTest(it)).map(({ id }) => id)];
}

/** A spot of the old state, at the nearest line that still has its name. Undefined where the change has dealt with it. */
function spotNow({ after, written }: Change, spot: BlindSpot): BlindSpot | undefined {
  if (spot.name === NOT_SEARCHED) return spot;
  const key = keyOf(spot);
  if (after.read(key) === undefined) return undefined;
  if (spot.kind !== 'use' || !written.includes(key)) return spot;
  const distance = ({ line }: Location): number => Math.abs(line - spot.line);
  const [nearest] = after.linesMatching(key, wholeWord(spot.name)).sort((a, b) => distance(a) - distance(b));
  return nearest && { ...spot, line: nearest.line };
}

/** Checks are compared by their words, so a way around one, or a longer list of whom it lets in, reads the same. */
function editedGuards({ after, comparison }: Change): BlindSpot[] {
  const guards = after.index.surface().guards.flatMap(([, all]) => all.filter(({ name }) => name !== OWN_CHECK));
  const code = new Set(guards.flatMap((it) => it.code ?? []));
  return comparison.symbols.flatMap(({ change, after: now }) => {
    if (change !== 'changed' || !now) return [];
    const spot = (role: string): BlindSpot =>
      blindSpot('use', now.name, now, `${now.qualifiedName} ${role} has changed. Read whom it lets in now.`);
    if (code.has(now.id) || code.has(ownerIdOf(now))) return spot('is a guard, and its code');
    const isList = /^(constant|variable)$/.test(now.kind) && /\[|Set\(/.test(after.linesOf(now)[0] ?? '');
    return isList && after.index.edgesTo(now.id).some(({ from }) => code.has(from))
      ? spot('is read by a guard, and')
      : [];
  });
}
