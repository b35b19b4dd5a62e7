import type { SymbolChange } from '../changes/symbol-changes';
import { blindSpotsOfUsers } from '../coverage/answer-spots';
import { type BlindSpot, blindSpot } from '../coverage/blind-spot';
import { gapSpots, routeSpots } from '../coverage/gap-spots';
import { languageSpots, skippedSpots } from '../coverage/unread-files';
import { unreadFrameworks } from '../coverage/unread-frameworks';
import { OWN_CHECK } from '../frameworks/shared/guards/judge';
import { keyOf, type Location, locationOf, splitFileKey, symbolId } from '../model/ids';
import type { Change } from './change';

/** What could hide a finding: changed code that is not read, and unseen users of what the change took away. */
export function blindSpotsOfChange(change: Change): BlindSpot[] {
  const { before, after, comparison, written } = change;
  const files = comparison.files.flatMap((it) => after.index.file(keyOf(it)) ?? before.index.file(keyOf(it)) ?? []);
  const isWritten = (place: Location): boolean => written.includes(keyOf(place));
  const isAltered = ({ change: what, before: old, after: now }: SymbolChange): boolean =>
    what !== 'changed' || old?.signature !== now?.signature;
  const gone = [
    ...comparison.symbols
      .filter(isAltered)
      .flatMap(({ before: old }) => (old && old.kind !== 'handler' && !before.isTest(old) ? old.id : [])),
    ...comparison.nodes.flatMap(({ change: what, before: old, parts }) =>
      old && (what !== 'changed' || parts.some((it) => it.change === 'removed')) ? old.id : [],
    ),
  ];
  const isStillThere = (spot: BlindSpot): boolean => {
    const text = after.read(keyOf(spot));
    return text !== undefined && (spot.kind !== 'use' || text.includes(spot.name));
  };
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
  return [
    ...languageSpots(files),
    ...frameworks.filter(({ name }) => written.some((key) => after.read(key)?.includes(name))),
    ...broken,
    ...editedGuards(change),
    ...skippedSpots(after, /\S/).filter(
      (spot) => isWritten(spot) || !before.index.skipped().some((it) => keyOf(it) === keyOf(spot)),
    ),
    ...[...routeSpots(after.index), ...gapSpots(after.index, 'request'), ...gapSpots(after.index, 'query')].filter(
      isWritten,
    ),
    ...blindSpotsOfUsers(before, before.graph, gone).filter(isStillThere),
  ];
}

/** Checks are compared by their words, so a way around one, or a longer list of whom it lets in, reads the same. */
function editedGuards({ after, comparison }: Change): BlindSpot[] {
  const guards = after.index.surface().guards.flatMap(([, all]) => all.filter(({ name }) => name !== OWN_CHECK));
  const code = new Set(guards.flatMap((it) => it.code ?? []));
  return comparison.symbols.flatMap(({ change, after: now }) => {
    if (change !== 'changed' || !now) return [];
    const spot = (role: string): BlindSpot =>
      blindSpot('use', now.name, now, `${now.qualifiedName} ${role} has changed. Read whom it lets in now.`);
    if (code.has(now.id) || code.has(symbolId(keyOf(now), now.parent ?? ''))) return spot('is a guard, and its code');
    const isList = /^(constant|variable)$/.test(now.kind) && /\[|Set\(/.test(after.linesOf(now)[0] ?? '');
    return isList && after.index.edgesTo(now.id).some(({ from }) => code.has(from))
      ? spot('is read by a guard, and')
      : [];
  });
}
