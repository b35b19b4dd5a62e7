/** A folder that is one route has its module under one of these names. Its other files are no routes. */
const MODULE_OF_FOLDER = /^(route|index)$/;

/** The path that a file below `app/routes` spells in its name, which is given without its extension. */
export function flatRoutePath(place: string): { path: string; isLayout: boolean } | undefined {
  // A folder that ends with `+` only groups files, as a dot would.
  const [name = '', inner, ...deeper] = place.replaceAll('+/', '.').split('/');
  if (deeper.length > 0 || (inner !== undefined && !MODULE_OF_FOLDER.test(inner))) return undefined;
  if (/\.(server|client)$|(^|\.)__/.test(name)) return undefined;
  const segments: string[] = name.match(/(?:\[[^\]]*\]|[^.])+/g) ?? [];
  const last = segments.at(-1) ?? '';
  const isIndex = last === '_index' || (last === 'index' && place.includes('+/'));
  const visible = segments.slice(0, isIndex ? -1 : undefined).filter((it) => !it.startsWith('_'));
  return { path: `/${visible.map(segmentOf).join('/')}`, isLayout: last.startsWith('_') && !isIndex };
}

function segmentOf(written: string): string {
  return written
    .replace(/_$/, '')
    .replace(/^\$$/, '*')
    .replace(/^\(\$?([\w-]+)\)$/, '{$1?}')
    .replace(/^\$(\w+)/, '{$1}')
    .replace(/[[\]]/g, '');
}
