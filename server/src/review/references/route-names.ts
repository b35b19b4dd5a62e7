import { keyOf, type Location } from '../../model/ids';
import type { Route } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

/** What a setting or an attribute that holds a route's name is called: `LOGIN_URL`, `login_view`, `pattern_name`. */
const HOLDS_NAME = String.raw`LOG(?:IN|OUT)\w*_URL|(?:url|view|pattern)_name|(?:login|refresh)_view`;
/** These may as well hold a relative path, unless the name has a namespace or a blueprint. */
const MAY_HOLD_NAME = '_URL|_url|endpoint';

/** A route's name that is gone, and that a setting or an attribute still holds for a library to look up. */
export function lostRouteNames({ before, after }: Change): LostUse[] {
  const routesOf = ({ index }: Inspector): Route[] =>
    index.surface().nodes.route.filter(({ framework }) => framework === 'django' || framework === 'flask');
  const now = routesOf(after);
  const kept = new Set(now.flatMap(({ aliases = [] }) => aliases));
  const lost = routesOf(before).flatMap(({ id, aliases = [] }) =>
    aliases.flatMap((name) => (kept.has(name) ? [] : { id, name })),
  );
  return [...new Map(lost.map((it) => [it.name, it])).values()].flatMap(({ id, name }) => {
    const holders = /[:.]/.test(name) ? `${HOLDS_NAME}|${MAY_HOLD_NAME}` : HOLDS_NAME;
    const holding = new RegExp(String.raw`(?:${holders})['"]?\s*[=:]\s*['"]${escapePattern(name)}['"]`);
    const lines = after.sourceLinesWith(name, holding).filter((at) => at.path.endsWith('.py') && !isLinked(after, at));
    const doubt = now.some((it) => it.id === id) ? undefined : 'a library may now have a route of that name';
    const problem = `No route is named ${name} any more, but that name is still given.`;
    return lines.map((at) => ({ subject: name, problem, remedy: 'Use its new name.', at, doubt }));
  });
}

/** Such a line is a broken request. */
function isLinked(state: Inspector, place: Location): boolean {
  return state
    .findingsIn<{ kind: string; at: Location }>(keyOf(place), 'request', 'link')
    .some(({ at }) => at.line === place.line);
}
