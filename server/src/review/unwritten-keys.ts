import { plainField } from '../frameworks/shared/shapes/shape';
import { findImpact } from '../graph/questions/impact';
import { isComponentFile } from '../languages/file-kinds';
import type { SymbolNode } from '../model/graph';
import { keyOf, type NodeId } from '../model/ids';
import { addToList } from '../model/list-map';
import type { Change } from './change';

/** `total:`, `"total":`, `["total"] =`, `.total =` or `AS total`. */
const WRITTEN_KEY =
  /(?<=(?:^|[{,])\s*["']?)\w+(?=["']?:)|(?<=\[["'])\w+(?=["']\] = )|(?<=\w\.)\w+(?= = )|(?<=\bAS "?)\w+/gm;
/** How far above the code that wrote a key a route is looked for. */
const ROUTE_DEPTH = 5;

/**
 * For each route, the keys that code below it wrote and that its file no longer spells, by `plainField`. Where the reply's
 * shape is not known, these are all that hints at a lost field.
 */
export function unwrittenKeysByRoute(change: Change): Map<NodeId, string[]> {
  const { after, comparison } = change;
  const keysByRoute = new Map<NodeId, string[]>();
  for (const { before: old, after: now } of comparison.symbols) {
    if (!old || !now || after.isTest(now) || isComponentFile(now.path)) continue;
    const keys = keysGoneFrom(change, old, now);
    if (keys.length === 0) continue;
    const { items } = findImpact(after.graph, [now.id], { maxDepth: ROUTE_DEPTH });
    for (const { id } of items.filter(({ kind }) => kind === 'route'))
      for (const key of keys) addToList(keysByRoute, id, key);
  }
  return keysByRoute;
}

function keysGoneFrom({ before, after }: Change, old: SymbolNode, now: SymbolNode): string[] {
  const written = new Set(before.linesOf(old).join('\n').match(WRITTEN_KEY));
  const spelled = new Set(written.size > 0 ? after.read(keyOf(now))?.match(/\w+/g) : []);
  return [...written].filter((key) => !spelled.has(key)).map(plainField);
}
