import type { SymbolNode } from './graph';
import { keyOf, type NodeId, symbolId } from './ids';
import type { ProjectIndex } from './project-index';

/** The class, type or function in which a symbol is declared. */
export function ownerSymbol(index: ProjectIndex, symbol: SymbolNode): SymbolNode | undefined {
  return symbol.parent === undefined ? undefined : index.symbol(ownerIdOf(symbol));
}

/** That of a top-level symbol is no symbol's id. */
export function ownerIdOf(symbol: SymbolNode): NodeId {
  return symbolId(keyOf(symbol), symbol.parent ?? '');
}

/** Whether an interface or a type declares it, so that it has no code. */
export function isMemberOfType(index: ProjectIndex, member: SymbolNode): boolean {
  const owner = ownerSymbol(index, member);
  return owner?.kind === 'interface' || owner?.kind === 'type';
}
