import * as z from 'zod';
import type { SymbolNode } from '../../model/graph';
import { MODULE_SYMBOL, fileKey, type FileKey, type NodeId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { inlineCode } from '../../text/markdown';
import { defineOperation } from '../operation';

/** `size` is how many files a folder holds, or how many symbols a file or a symbol does. */
export type CodeItem = { name: string; repo: string; path: string; size: number } & (
  { type: 'folder' } | { type: 'file'; id: NodeId } | ({ type: 'symbol' } & SymbolNode)
);

function symbolsUnder(index: ProjectIndex, key: FileKey, parent = MODULE_SYMBOL): SymbolNode[] {
  return index
    .symbolsIn(key)
    .filter((symbol) => symbol.kind !== 'module' && (symbol.parent ?? MODULE_SYMBOL) === parent);
}

/** Folders first, as in a file explorer. */
function folderEntries(index: ProjectIndex, repo: string, folder: string): CodeItem[] {
  const prefix = folder && `${folder}/`;
  const sizes = new Map<string, number>();
  const files: CodeItem[] = [];
  for (const { key, repo: own, path } of index.files()) {
    if (own !== repo || !path.startsWith(prefix)) continue;
    const [name, deeper] = path.slice(prefix.length).split('/') as [string, string?];
    if (deeper) sizes.set(name, (sizes.get(name) ?? 0) + 1);
    else files.push({ type: 'file', id: key, name, repo, path, size: symbolsUnder(index, key).length });
  }
  const folders = Array.from(sizes, ([name, size]): CodeItem => ({
    type: 'folder',
    name,
    repo,
    path: prefix + name,
    size,
  }));
  return [folders, files].flatMap((entries) => entries.sort((a, b) => a.name.localeCompare(b.name, 'en')));
}

export const code = defineOperation({
  description: 'The children of a folder, a file or a symbol.',
  input: z.object({
    repo: z.string().describe("The repository's id."),
    path: z.string().default('').describe('A folder or file, relative to the repository.'),
    symbol: z.string().optional().describe("A symbol's qualified name in that file."),
  }),
  async run(session, { repo, path, symbol }, call): Promise<{ items: CodeItem[] }> {
    const index = await session.index(call);
    const key = fileKey(repo, path);
    if (!index.file(key)) return { items: folderEntries(index, repo, path) };
    const symbols = symbolsUnder(index, key, symbol).sort((a, b) => a.line - b.line);
    return {
      items: symbols.map((own) => ({
        ...own,
        type: 'symbol',
        size: symbolsUnder(index, key, own.qualifiedName).length,
      })),
    };
  },
  render: ({ items }) => items.map(({ type, name }) => `- ${inlineCode(name)} (${type})`).join('\n'),
});
