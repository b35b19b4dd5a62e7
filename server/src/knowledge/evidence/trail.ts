import { type Sketch, sketchOf } from '../../changes/likeness';
import type { SymbolMark } from '../../model/evidence';
import type { SymbolNode } from '../../model/graph';
import { type FileKey, keyOf } from '../../model/ids';
import type { Checkout } from '../checkout';
import { textOf } from './source';

/** Where a symbol was last seen, and as what. Each step from there is small, however far it has come. */
export interface Trail {
  key: FileKey;
  mark: SymbolMark;
  sketch: Sketch;
  /** The repository's head at that time. */
  commit?: string;
  /** It was looked for since, in vain. A look-alike that is written later is then not taken for it. */
  isLost?: true;
}

export function sketchOfSymbol(checkout: Checkout, symbol: SymbolNode): Sketch {
  const file = checkout.index.file(keyOf(symbol));
  return sketchIn(file ? textOf(checkout, file) : '', symbol);
}

export function sketchIn(text: string, { name, line, endLine }: Pick<SymbolNode, 'name' | 'line' | 'endLine'>): Sketch {
  const lines = text.split('\n').slice(line - 1, endLine);
  return sketchOf(lines.join('\n'), name);
}
