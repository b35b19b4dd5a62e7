import type { SymbolNode } from './graph';
import { keyOf, symbolId } from './ids';
import type { ProjectIndex } from './project-index';

/** The class, type or function in which a symbol is declared. */
export function ownerSymbol(index: ProjectIndex, symbol: SymbolNode): SymbolNode | undefined {
  return symbol.parent === undefined ? undefined : index.symbol(symbolId(keyOf(symbol), symbol.parent));
}
