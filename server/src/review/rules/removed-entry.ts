import { routeShape } from '../../graph/route-matching';
import { placeOnly } from '../../model/ids';
import { NODE_KINDS, spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import { type Entry, UNKNOWN_PART } from '../../model/surface';
import type { Change, Rule } from '../change';

/** Entries that are gone. The report leaves out those for which it has a broken caller to show. */
export const removedEntry: Rule = (change) =>
  change.comparison.nodes.flatMap(({ change: what, kind, before, after }): ReviewFinding[] => {
    // Only the project itself calls an action, and only it hears its own events.
    const isPublic = NODE_KINDS[kind].role === 'entry' && kind !== 'action' && kind !== 'event';
    if (!before || what === 'changed' || !isPublic) return [];
    if (before.name.includes(UNKNOWN_PART) && !isLostBelowPrefix(change, before as Entry)) return [];
    const subject = spellingOf(before);
    const fate = after ? `is now ${after.name}` : 'is gone';
    const outside = kind === 'job' ? 'a queue may still hold some' : 'one outside the project may be';
    return [
      {
        rule: 'removed-entry',
        severity: 'warning',
        subject,
        ...placeOnly(after ?? change.placeNow(before) ?? before),
        message: `${subject} ${fate}. No known caller is left, but ${outside}.`,
        remedy: 'Keep the old one for a while if others rely on it.',
        affected: [],
      },
    ];
  });

/** A route under an unknown prefix is gone if none ends as it did. Otherwise its prefix may only have become known. */
function isLostBelowPrefix({ after }: Change, { kind, name }: Entry): boolean {
  const [, method, ending] = /^(\w+) \/\{\?\}(\/\w[^?]*)$/.exec(name) ?? [];
  if (kind !== 'route' || ending === undefined) return false;
  const { route: routes } = after.index.surface().nodes;
  return !routes.some((it) => it.method === method && routeShape(it.pattern).endsWith(routeShape(ending)));
}
