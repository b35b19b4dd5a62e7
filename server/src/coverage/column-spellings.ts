import type { IndexedText } from '../changes/indexed-text';
import { isMigration } from '../frameworks/shared/tables/migrations/paths';
import { camelCase } from '../frameworks/shared/tables/naming';
import type { CodeGraph } from '../graph/questions/code-graph';
import type { SymbolNode } from '../model/graph';
import { keyOf, type Location, type NodeId } from '../model/ids';
import type { Table } from '../model/surface';
import { escapePattern } from '../text/patterns';
import { stemsOf, wordsOf } from '../text/words';
import type { BlindSpot } from './blind-spot';
import { spelledSpot } from './spellings';

/** Where the column that is asked about is read from a row: in the model's methods, a template, or code that is handed it. */
export function columnSpellings(text: IndexedText, graph: CodeGraph, targets: readonly NodeId[]): BlindSpot[] {
  const { column, index } = graph;
  if (column === undefined) return [];
  const tables = index.surface().nodes.table;
  const field = [...new Set([column, camelCase(column)])].map(escapePattern).join('|');
  const having = tables.filter(({ columns }) => columns.some(({ name }) => name === column));
  const isTelling = wordsOf(column).length > 1 && having.length === 1;
  const files = text.filesWith(column).filter(({ role, path }) => role === 'source' && !isMigration(path));
  const linesWith = (pattern: string): Location[] =>
    files.flatMap(({ key }) => text.linesMatching(key, new RegExp(pattern, 'i')));
  const member = String.raw`\??\.(${field})\b(?!\()`;
  return tables
    .filter(({ id }) => targets.includes(id))
    .flatMap((table) => {
      const row = isTelling ? String.raw`[\w)\]]` : String.raw`${escapePattern(stemsOf(table.name).at(-1) ?? '')}\w*`;
      const models = modelsOf(graph, table);
      const inModels = linesWith(String.raw`\b(self|this)${member}`).filter((at) => isInAny(models, at));
      const users = graph.incoming(table.id).flatMap(({ from }) => index.symbol(from) ?? []);
      const listed = users.filter(({ kind }) => kind !== 'module' && kind !== 'class');
      return [...linesWith(row + member), ...inModels].filter((at) => !isInAny(listed, at));
    })
    .map((at) => spelledSpot('use', column, at));
}

function modelsOf({ index }: CodeGraph, { sources }: Table): SymbolNode[] {
  return sources.flatMap(({ symbol = '' }) => index.symbol(symbol) ?? []);
}

function isInAny(symbols: readonly SymbolNode[], at: Location): boolean {
  return symbols.some((it) => keyOf(it) === keyOf(at) && it.line <= at.line && at.line <= it.endLine);
}
