import type { IndexedText } from '../../changes/indexed-text';
import type { CodeGraph } from '../../graph/questions/code-graph';
import { languageOf } from '../../languages/file-kinds';
import type { IndexedFile, SymbolNode } from '../../model/graph';
import { keyOf, type NodeId, symbolId } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import { searchNameOf } from '../../text/search-fields';
import { RANK, type TestPick } from './picks';

/**
 * Python loads much by a dotted name in a string, such as `"shop.transports.Drum"`. No chain leads on from there, so the
 * tests of the package that holds it stand in.
 */
export function dispatchedByName(
  text: IndexedText,
  graph: CodeGraph,
  tests: readonly IndexedFile[],
  reached: readonly NodeId[],
): TestPick[] {
  const { index } = graph;
  const outermost = reached.flatMap((id) => {
    const symbol = index.symbol(id);
    if (!symbol || languageOf(symbol.path) !== 'python' || symbol.kind === 'module') return [];
    return symbolId(keyOf(symbol), symbol.qualifiedName.split('.')[0] ?? '');
  });
  const isUnused = (id: NodeId): boolean => graph.incoming(id).every(({ from }) => from.startsWith(`${id}.`));
  const ends = [...new Set(outermost)].filter(isUnused).flatMap((id) => index.symbol(id) ?? []);
  return ends
    .filter((symbol) => index.file(keyOf(symbol))?.role === 'source')
    .filter((symbol) => isNamedInString(text, symbol))
    .flatMap((symbol) => {
      const reason = `It lies beside ${symbol.name}, which is loaded by its dotted name.`;
      return testsBeside(tests, symbol).map(({ key }) => ({ key, rank: RANK.beside, reason }));
    });
}

function isNamedInString(text: IndexedText, { name, path }: SymbolNode): boolean {
  const dotted = new RegExp(`['"][\\w.]*\\b${escapePattern(searchNameOf(path))}[.:]${escapePattern(name)}['"]`);
  return text.filesWith(name).some(({ key, role }) => role !== 'test' && text.linesMatching(key, dotted).length > 0);
}

/** Those below the nearest folder that has any. */
function testsBeside(tests: readonly IndexedFile[], { repo, path }: SymbolNode): IndexedFile[] {
  const own = tests.filter((it) => it.repo === repo && languageOf(it.path) === 'python');
  const folders = path.split('/').slice(0, -1);
  for (let depth = folders.length; depth > 0; depth--) {
    const below = own.filter((it) => it.path.startsWith(`${folders.slice(0, depth).join('/')}/`));
    if (below.length > 0) return below;
  }
  return own;
}
