import { routeShape } from '../../graph/route-matching';
import { semanticsOf } from '../../languages/file-kinds';
import { lineKeyOf, type Location, placeOnly } from '../../model/ids';
import { NODE_KINDS, spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import { entriesByUrl, type Entry, type Route, UNKNOWN_PART } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import { count } from '../../text/plural';
import { type Change, placesOf, type Rule } from '../change';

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
    const spelled = kind === 'route' ? placesOf(linesStillSpelling(change, before as Route)) : [];
    const left =
      spelled.length > 0
        ? `No call is linked to it, but its path is still spelled in ${count(spelled.length, 'place')}.`
        : `No known caller is left, but ${outside}.`;
    return [
      {
        rule: 'removed-entry',
        severity: 'warning',
        subject,
        ...placeOnly(after ?? change.placeNow(before) ?? before),
        message: `${subject} ${fate}. ${left}`,
        remedy: spelled.length > 0 ? 'Read those lines.' : 'Keep the old one for a while if others rely on it.',
        affected: spelled,
      },
    ];
  });

/** Texts in code that are the whole of a path which nothing serves any more, as in a table of URLs or a redirect. */
function linesStillSpelling({ after }: Change, { pattern }: Route): Location[] {
  const segments = pattern.split('/').slice(1);
  const words = segments.filter((it) => !it.includes('{'));
  if (words.length < 2 || pattern.includes(UNKNOWN_PART)) return [];
  const isServed = entriesByUrl(after.index.surface()).some((it) => routeShape(it.pattern) === routeShape(pattern));
  if (isServed) return [];
  const path = segments.map((it) => (it.includes('{') ? '[$:{][^/\\s]*' : escapePattern(it))).join('/');
  const lines = after.sourceLinesWith(words.at(-1) ?? '', new RegExp(`['"\`}]/${path}/?['"\`?]`));
  const linked = new Set(after.index.surface().edges.map(lineKeyOf));
  return lines.filter((at) => semanticsOf(at.path) && !linked.has(lineKeyOf(at)));
}

/** A route under an unknown prefix is gone if none ends as it did. Otherwise its prefix may only have become known. */
function isLostBelowPrefix({ after }: Change, { kind, name }: Entry): boolean {
  const [, method, ending] = /^(\w+) \/\{\?\}(\/\w[^?]*)$/.exec(name) ?? [];
  if (kind !== 'route' || ending === undefined) return false;
  const { route: routes } = after.index.surface().nodes;
  return !routes.some((it) => it.method === method && routeShape(it.pattern).endsWith(routeShape(ending)));
}
