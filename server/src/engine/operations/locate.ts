import * as z from 'zod';
import { flowOf } from '../../model/edge-kinds';
import { UserError } from '../../model/errors';
import { fileKey, keyOf, type Location, type NodeId, splitSymbolId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { entriesOf, type Entry } from '../../model/surface';
import { inlineCode } from '../../text/markdown';
import { compareLocations } from '../../text/order';
import { wholeWord } from '../../text/patterns';
import { wordsOf } from '../../text/words';
import { defineOperation } from '../operation';

/** What the word itself stands for: a column, a table, an entry or a symbol. */
export type Named = Location & { id: string; name: string };

export const locate = defineOperation({
  description: 'What a cursor points at: the symbol that its word declares or calls, a table, or what surrounds it.',
  input: z.object({
    repo: z.string().describe("The repository's id."),
    path: z.string().describe('The file, relative to the repository.'),
    line: z.int().min(1).describe("The cursor's line."),
    word: z.string().optional().describe('The word under the cursor.'),
  }),
  async run(session, { repo, path, line, word }, call): Promise<{ id: NodeId; named?: Named }> {
    const index = await session.index(call);
    const key = fileKey(repo, path);
    if (!index.file(key))
      throw new UserError('not-found', `${path} is not indexed.`, 'It may be ignored, excluded or too large.');
    const around = index
      .symbolsIn(key)
      .filter((symbol) => symbol.kind !== 'module' && symbol.line <= line && line <= symbol.endLine)
      .toSorted((a, b) => a.endLine - a.line - (b.endLine - b.line));
    const used = index
      .edgesIn(key)
      .find(
        (edge) =>
          edge.line === line &&
          edge.certainty === 'static' &&
          splitSymbolId(edge.to) &&
          index.symbol(edge.to)?.name === word,
      );
    const table = index
      .surface()
      .nodes.table.find(({ sources, columns }) =>
        [...sources, ...columns].some((place) => place.repo === repo && place.path === path && place.line === line),
      );
    const symbol = used?.to ?? around.find((it) => it.name === word)?.id;
    const named = surfaceNamed(index, { repo, path, line }, word) ?? index.symbol(symbol ?? '');
    return {
      id: symbol ?? table?.id ?? around[0]?.id ?? key,
      named: named && { id: named.id, name: named.name, repo: named.repo, path: named.path, line: named.line },
    };
  },
  render: ({ id }) => inlineCode(id),
});

function surfaceNamed(index: ProjectIndex, at: Location, word: string | undefined): Named | undefined {
  if (!word) return undefined;
  const surface = index.surface();
  const isHere = (place: Location): boolean => compareLocations(place, at) === 0;
  const isSpelled = (name: string): boolean => wordsOf(name).join('') === wordsOf(word).join('');
  for (const table of surface.nodes.table) {
    const columns = table.columns.filter(isHere);
    const column =
      columns.find(({ name }) => isSpelled(name)) ??
      (columns.length === 1 && !table.sources.some(isHere) ? columns[0] : undefined);
    if (column) return { ...column, id: `${table.id}.${column.name}`, name: `${table.name}.${column.name}` };
    if (table.sources.some(isHere)) return table;
  }
  const sent = surface.edges.filter((edge) => flowOf(edge) === 'sends' && isHere(edge)).map(({ to }) => to);
  const isInName = ({ name }: Entry): boolean => wholeWord(word).test(name);
  const isDeclaredHere = index.symbolsIn(keyOf(at)).some((it) => it.name === word && it.line === at.line);
  return isDeclaredHere
    ? undefined
    : entriesOf(surface).find((entry) => (isHere(entry) || sent.includes(entry.id)) && isInName(entry));
}
