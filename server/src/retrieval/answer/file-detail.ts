import type { SymbolNode } from '../../model/graph';
import { fileKey, type Location, type NodeId } from '../../model/ids';
import { shorten } from '../../text/shorten';
import { termsOf } from '../../text/words';
import { overlapOf } from '../ranking/task';
import type { Search } from '../sources/source';
import type { ContextSymbol } from './answer';

const MAX_SIGNATURE = 140;
/** In shares of the task: what holding the best passage is worth, and how far behind the best a symbol may be. */
const HOLDS_PASSAGE = 0.35;
const CLOSE_TO_BEST = 0.6;
const MINOR_KINDS = new Set(['property', 'type', 'interface', 'variable']);

export function describeSymbol({ name, qualifiedName, kind, line, signature: own }: SymbolNode): ContextSymbol {
  // An inline handler's signature does not say which it is.
  const signature = kind === 'handler' ? `${name}: ${own}` : own;
  const shown = shorten(signature, MAX_SIGNATURE);
  return { name: qualifiedName, kind, line, signature: shown || qualifiedName };
}

/** The symbols of a file that the task names; or else those that share its words or hold its best passage. */
export function symbolsToTouch({ index, task }: Search, place: Location, named: NodeId[], limit: number): SymbolNode[] {
  const symbols = index.symbolsIn(fileKey(place.repo, place.path)).filter(({ kind }) => kind !== 'module');
  const exact = symbols.filter(({ id }) => named.includes(id));
  if (exact.length) return exact.slice(0, limit);
  const around = symbols.filter(({ line, endLine }) => line <= place.line && place.line <= endLine);
  const holder = around.findLast(({ kind }) => kind !== 'property') ?? around.at(-1);
  const scored = symbols
    .map((symbol) => {
      const { share } = overlapOf(task, new Set(termsOf(symbol.name)));
      const weight = MINOR_KINDS.has(symbol.kind) ? 0.5 : symbol.exported ? 1.1 : 1;
      return { symbol, score: share * weight + (symbol === holder ? HOLDS_PASSAGE : 0) };
    })
    .sort((a, b) => b.score - a.score);
  const least = (scored[0]?.score ?? 0) * CLOSE_TO_BEST;
  const best = scored.filter(({ score }) => score > 0 && score >= least).map(({ symbol }) => symbol);
  return (best.length ? best : symbols.filter(({ exported }) => exported).slice(0, 1)).slice(0, limit);
}
