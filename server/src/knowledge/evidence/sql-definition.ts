import { Reader, tokenize, withoutComments } from '../../languages/sql/tokens';
import type { Column, Table } from '../../model/surface';

const BEFORE_COLUMN = new Set(['(', ',', 'ADD', 'COLUMN', 'EXISTS']);
const AFTER_COLUMN = new Set([',', ')', ';']);

/** The tokens that follow a column's name where SQL declares it, however many others share its line. */
export function sqlDefinition(text: string, table: Table, column: Column): string[] | undefined {
  const tokens = withoutComments(tokenize(text));
  const find = ({ name }: Table | Column, isPlaced: (at: number) => boolean): number =>
    tokens.findIndex(
      (it, at) => it.line === column.line && it.text.toLowerCase() === name.toLowerCase() && isPlaced(at),
    );
  const from = find(table, (at) => ['TABLE', 'EXISTS', '.'].includes(tokens[at - 1]?.key ?? ''));
  const start = find(column, (at) => at > from && BEFORE_COLUMN.has(tokens[at - 1]?.key ?? ''));
  if (start < 0) return undefined;
  const reader = new Reader(tokens, start + 1);
  while (!reader.done && !AFTER_COLUMN.has(reader.key())) reader.skip();
  return tokens.slice(start + 1, reader.at).map(({ key, kind, text: written }) => key || `${kind} ${written}`);
}
