import type { Location } from '../../model/ids';
import { asRoute, type Entry, type Route } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';

const ON_CACHE = 'invalidate|refetch|reset|cancel|[gs]et(?:Infinite|Queries)?Data|(?:infiniteQ|q)uery(?:Key|Filter)';

/** `utils.posts.list.invalidate()` makes no request itself. On a procedure that is gone it does nothing, and the page goes stale. */
export function cacheCallsOfLostProcedures({ after, comparison }: Change): [Route, Location[]][] {
  const pathOf = ({ pattern }: Route): string => pattern.slice(pattern.lastIndexOf('/') + 1);
  const served = after.index.surface().nodes.route.filter(({ framework }) => framework === 'trpc');
  return comparison.nodes.flatMap(({ kind, before }): [Route, Location[]][] => {
    const route = kind === 'route' && before ? asRoute(before as Entry) : undefined;
    if (route?.framework !== 'trpc' || served.some((it) => pathOf(it) === pathOf(route))) return [];
    const call = new RegExp(
      String.raw`(?<![\w.])\w*([uU]tils|trpc|api)\w*\.${escapePattern(pathOf(route))}\.(${ON_CACHE})\(`,
    );
    const lines = after.sourceLinesWith(pathOf(route).replace(/.*\./, ''), call);
    return lines.length > 0 ? [[route, lines]] : [];
  });
}
