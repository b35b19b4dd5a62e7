/** A folder that is one route has its module under one of these names. Its other files are no routes. */
const MODULE_OF_FOLDER = /^(route|index)$/;
const NOT_A_ROUTE = /\.(server|client|test|spec|d)$|(^|\.)__/;

export interface FileRoute {
  path: string;
  /** It wraps the pages below it. One without a segment of its own serves no URL. */
  layout?: 'own path' | 'pathless';
}

/** Remix's and `remix-flat-routes`' convention. `place` is below `app/routes`, and has no extension. */
export function flatRoute(place: string): FileRoute | undefined {
  // A folder that ends with `+` only groups files, as a dot would.
  const [name = '', inner, ...deeper] = place.replaceAll('+/', '.').split('/');
  if (deeper.length > 0 || (inner !== undefined && !MODULE_OF_FOLDER.test(inner) && inner !== '_layout'))
    return undefined;
  return routeNamed(inner === '_layout' ? `${name}.${inner}` : name, place.includes('+/'));
}

/** In `react-router-auto-routes` any folder reads as a dot, and what begins with `+` only lies beside the routes. */
export function autoRoute(place: string): FileRoute | undefined {
  if (/(^|\/)\+/.test(place)) return undefined;
  return routeNamed(place.replace(/\/route$/, '').replaceAll('/', '.'), true);
}

function routeNamed(name: string, hasPlainIndex: boolean): FileRoute | undefined {
  if (NOT_A_ROUTE.test(name)) return undefined;
  const segments: string[] = name.match(/(?:\[[^\]]*\]|[^.])+/g) ?? [];
  const [last = '', parent = '_'] = segments.toReversed();
  const isIndex = last === '_index' || (last === 'index' && hasPlainIndex);
  const visible = segments.slice(0, isIndex ? -1 : undefined).filter((it) => !it.startsWith('_'));
  const path = `/${visible.map(segmentOf).join('/')}`;
  if (isIndex || !last.startsWith('_')) return { path };
  return { path, layout: last === '_layout' && !parent.startsWith('_') ? 'own path' : 'pathless' };
}

function segmentOf(written: string): string {
  return written
    .replace(/_$/, '')
    .replace(/^\$$/, '*')
    .replace(/^\(\$?([\w-]+)\)$/, '{$1?}')
    .replace(/^\$(\w+)/, '{$1}')
    .replace(/[[\]]/g, '');
}
