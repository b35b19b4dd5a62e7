import type { SymbolFact } from '../model/facts';
import { MODULE_SYMBOL } from '../model/ids';

/** The symbol that owns a file's top-level code. `fingerprint` is of that code. */
export function moduleSymbol(endLine: number, fingerprint: string, doc?: string): SymbolFact {
  return {
    name: MODULE_SYMBOL,
    qualifiedName: MODULE_SYMBOL,
    kind: 'module',
    line: 1,
    endLine,
    signature: '',
    ...(doc && { doc }),
    fingerprint,
    shape: fingerprint,
  };
}
