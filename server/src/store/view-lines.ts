import type { SymbolFact } from '../model/facts';
import type { IndexedFile } from '../model/graph';
import { symbolId } from '../model/ids';

/** A file's lines of the symbols view. They are made with its outline, so that writing the view is only copying. */
export function listSymbols({ key, repo, path }: IndexedFile, symbols: readonly SymbolFact[]): string {
  return symbols
    .map(({ qualifiedName, name, kind, line, endLine, signature, doc, exported }) =>
      JSON.stringify({
        id: symbolId(key, qualifiedName),
        name,
        kind,
        repo,
        path,
        line,
        endLine,
        signature,
        doc,
        exported,
      }),
    )
    .join(',\n');
}
