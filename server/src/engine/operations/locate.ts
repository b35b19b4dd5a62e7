import * as z from 'zod';
import { UserError } from '../../model/errors';
import { fileKey, splitSymbolId, type NodeId } from '../../model/ids';
import { inlineCode } from '../../text/markdown';
import { defineOperation } from '../operation';

export const locate = defineOperation({
  description: 'What a cursor points at: the symbol that its word declares or calls, a table, or what surrounds it.',
  input: z.object({
    repo: z.string().describe("The repository's id."),
    path: z.string().describe('The file, relative to the repository.'),
    line: z.int().min(1).describe("The cursor's line."),
    word: z.string().optional().describe('The word under the cursor.'),
  }),
  async run(session, { repo, path, line, word }, call): Promise<{ id: NodeId }> {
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
    return { id: used?.to ?? around.find((symbol) => symbol.name === word)?.id ?? table?.id ?? around[0]?.id ?? key };
  },
  render: ({ id }) => inlineCode(id),
});
