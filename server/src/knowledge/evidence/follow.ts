import { findSymbol, markSymbol, placesOfSymbol } from '../../changes/identity';
import { sketchOf } from '../../changes/likeness';
import type { Evidence, SymbolMark } from '../../model/evidence';
import type { SymbolNode } from '../../model/graph';
import { type FileKey, keyOf } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { type Checkout, headsOf } from '../checkout';
import { committedSymbol } from './committed';
import { editedElsewhere } from './heirs';
import { sketchOfSymbol, type Trail } from './trail';

export interface Followed {
  /** None if it is gone, and several if they fit equally. */
  symbols: SymbolNode[];
  trail?: Trail;
}

/** Finds what the symbol of a piece of evidence has become, through moves, renames and edits. */
export async function followSymbol(
  checkout: Checkout,
  evidence: Evidence,
  mark: SymbolMark,
  earlier: Trail | undefined,
): Promise<Followed> {
  const { index } = checkout;
  const key = keyOf(evidence);
  const direct = placesOfSymbol(index, key, mark);
  const [first] = direct.symbols;
  if (first?.shape === mark.shape && !direct.moved) return { symbols: [first] };

  const onTrail = earlier ? placesOfSymbol(index, earlier.key, earlier.mark).symbols : [];
  const known = onTrail.length > 0 ? onTrail : direct.symbols;
  const trail = known.length > 0 ? earlier : (earlier ?? (await firstTrail(checkout, evidence, mark)));
  const symbols =
    known.length > 0 ? known : trail ? await editedElsewhere(checkout, trail, evidence) : fallback(index, key, mark);
  const [only, ...more] = symbols;
  return {
    symbols,
    trail:
      only && more.length === 0
        ? trailAt(checkout, only)
        : trail && { ...trail, isLost: symbols.length === 0 || undefined },
  };
}

/** Without the old code, only the name is left to go by. */
function fallback(index: ProjectIndex, key: FileKey, mark: SymbolMark): SymbolNode[] {
  const found = findSymbol(index, key, mark);
  return found ? [found.symbol] : [];
}

function trailAt(checkout: Checkout, symbol: SymbolNode): Trail {
  const key = keyOf(symbol);
  return {
    key,
    mark: markSymbol(checkout.index, key, symbol),
    sketch: sketchOfSymbol(checkout, symbol),
    commit: headsOf(checkout).get(symbol.repo)?.commit,
  };
}

async function firstTrail(checkout: Checkout, evidence: Evidence, mark: SymbolMark): Promise<Trail | undefined> {
  const copy = evidence.kind === 'symbol' ? evidence.text : undefined;
  const code = copy ?? (await committedSymbol(checkout.project, evidence, mark.qualifiedName));
  return code === undefined
    ? undefined
    : { key: keyOf(evidence), mark, sketch: sketchOf(code, mark.name), commit: evidence.commit };
}
