import { keyOf, type Location, splitSymbolId } from '../model/ids';
import type { Table } from '../model/surface';
import { escapePattern } from '../text/patterns';
import type { Inspector } from './inspector';

/** Where code names `pots.rim` on a table of Drizzle, in a query or not. Undefined for a table of another kind. */
export function namedOnTable(state: Inspector, { sources }: Table, field: string): Location[] | undefined {
  const symbol = sources.find(({ framework }) => framework === 'drizzle')?.symbol;
  const { key, qualifiedName } = splitSymbolId(symbol ?? '') ?? {};
  if (symbol === undefined || key === undefined) return undefined;
  // In quotes it is SQL, or a key of something else.
  const member = new RegExp(String.raw`(?<![\w'"])${escapePattern(`${qualifiedName}.${field}`)}\b`);
  const files = new Set([key, ...state.index.edgesTo(symbol).map(keyOf)]);
  return [...files].flatMap((file) => state.linesMatching(file, member));
}
