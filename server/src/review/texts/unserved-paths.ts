import { RouteMatcher, routeShape } from '../../graph/route-matching';
import { lineKeyOf, placeOnly } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { entriesByUrl, type Route, UNKNOWN_PART } from '../../model/surface';
import { type Change, placesOf, verdict } from '../change';
import { editedTexts } from './edited-texts';

const PLACEHOLDER = /\$?\{[^}]*\}|%[sd]/g;
/** After the application's own origin, where that is a variable. */
const PATH = /^(?:\{\?\})?(\/[\w/{}?.-]*?)(?:[?#](?!\}).*)?$/;

/** A URL in a mail, a redirect or a provider's options is no request of the map's. One led to an entry, and now leads to none. */
export function unservedPaths(change: Change, reported: ReadonlySet<string>): ReviewFinding[] {
  const { before, after } = change;
  const edits = editedTexts(change)
    .map(({ old, now, at }) => ({ old: pathIn(old), now: pathIn(now), at }))
    .filter(({ old, now, at }) => old !== now && /\w/.test(old) && /\w/.test(now) && !reported.has(lineKeyOf(at)));
  if (edits.length === 0) return [];
  const [served, serves] = [before, after].map(({ index }) => new RouteMatcher(entriesByUrl(index.surface())));
  return edits.flatMap(({ old, now, at }) => {
    const was = served?.match(undefined, old);
    // A catch-all would take any path, and an entry that is gone has only been moved by this line.
    const isMeant = ({ id, pattern }: Route): boolean =>
      routeShape(pattern) === routeShape(old) && after.graph.node(id) !== undefined;
    if (!was?.routes.some(isMeant) || serves?.match(undefined, now, true)) return [];
    return {
      rule: 'broken-request',
      subject: now,
      ...placeOnly(at),
      ...verdict(`A path that was ${old} is now ${now}, which nothing serves.`, 'it may mean another server'),
      remedy: 'Add the page or the route, or correct the path.',
      affected: placesOf([at]),
    };
  });
}

/** Empty for any other text. */
function pathIn(text: string): string {
  return PATH.exec(text.replace(PLACEHOLDER, UNKNOWN_PART))?.[1] ?? '';
}
