import { findSymbol, isNewSince, markSymbol, newNamesakes, placesOfSymbol } from '../../changes/identity';
import { likeness, type Sketch, sketchOf } from '../../changes/likeness';
import type { Evidence, SymbolMark } from '../../model/evidence';
import type { SymbolNode } from '../../model/graph';
import { type FileKey, keyOf, splitFileKey } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { stemsOf, termsOf } from '../../text/words';
import { type Checkout, headsOf } from '../checkout';
import { committedSymbol } from './committed';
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

export interface Followed {
  /** None if it is gone, and several if they fit equally. */
  symbols: SymbolNode[];
  trail?: Trail;
}

/** The likeness that it takes to be the same code, edited: the less else is the same, the more. */
const LEAST_LIKENESS = { moved: 0.4, movedToOtherOwner: 0.65, renamedAlike: 0.6, renamed: 0.8, movedAndRenamed: 0.8 };
/** Slighter code, in pairs of words, is like too much else to be known under another name. */
const LEAST_SIZE = { renamed: 12, movedAndRenamed: 25 };
const EQUAL_WITHIN = 0.08;
const MAX_FILES_SEARCHED = 12;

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

function codeOf(checkout: Checkout, symbol: SymbolNode): string {
  const file = checkout.index.file(keyOf(symbol));
  const lines = file ? textOf(checkout, file).split('\n') : [];
  return lines.slice(symbol.line - 1, symbol.endLine).join('\n');
}

function trailAt(checkout: Checkout, symbol: SymbolNode): Trail {
  const key = keyOf(symbol);
  return {
    key,
    mark: markSymbol(checkout.index, key, symbol),
    sketch: sketchOf(codeOf(checkout, symbol), symbol.name),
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

async function editedElsewhere(checkout: Checkout, trail: Trail, evidence: Evidence): Promise<SymbolNode[]> {
  const { index } = checkout;
  const { key, mark, sketch } = trail;
  const alike = (symbols: readonly SymbolNode[], least: number): SymbolNode[] => {
    const scored = symbols.map((symbol) => ({
      symbol,
      score: likeness(sketch, sketchOf(codeOf(checkout, symbol), symbol.name)),
    }));
    const best = Math.max(0, ...scored.map(({ score }) => score));
    return best < least ? [] : scored.filter(({ score }) => score >= best - EQUAL_WITHIN).map(({ symbol }) => symbol);
  };
  // A member's name, such as `render`, says little once its owner is another.
  const namesakes = newNamesakes(index, mark);
  const withOwner = alike(
    namesakes.filter((it) => it.qualifiedName === mark.qualifiedName),
    LEAST_LIKENESS.moved,
  );
  const moved = withOwner.length > 0 ? withOwner : alike(namesakes, LEAST_LIKENESS.movedToOtherOwner);
  const isUnwrapped = (it: SymbolNode): boolean =>
    keyOf(it) === key && it.kind === 'function' && mark.kind === 'method';
  // A class that is dissolved leaves its methods behind as functions.
  if (moved.length === 0)
    moved.push(...alike(index.symbolsNamed(mark.name).filter(isUnwrapped), LEAST_LIKENESS.movedToOtherOwner));
  if (moved.length > 0 || trail.isLost || sketch.length < LEAST_SIZE.renamed) return moved;

  const newIn = (file: FileKey): SymbolNode[] => index.symbolsIn(file).filter((it) => isNewSince(mark, it));
  // Siblings such as `deleteOne` and `deleteMany` are much alike, and still two things.
  const withLikeName = alike(
    newIn(key).filter(({ name }) => sharesMostWords(name, mark.name)),
    LEAST_LIKENESS.renamedAlike,
  );
  const renamed = withLikeName.length > 0 ? withLikeName : alike(newIn(key), LEAST_LIKENESS.renamed);
  if (renamed.length > 0 || sketch.length < LEAST_SIZE.movedAndRenamed) return renamed;

  const elsewhere = filesWithWordsOf(index, evidence.text ?? '').filter((file) => file !== key);
  const found: SymbolNode[] = [];
  for (const symbol of alike(elsewhere.flatMap(newIn), LEAST_LIKENESS.movedAndRenamed)) {
    const commit = symbol.repo === splitFileKey(key).repo ? trail.commit : undefined;
    const isNew =
      commit && (await committedSymbol(checkout.project, { ...symbol, commit }, symbol.qualifiedName)) === undefined;
    if (isNew) found.push(symbol);
  }
  return found;
}

function sharesMostWords(a: string, b: string): boolean {
  const [ours, theirs] = [stemsOf(a), stemsOf(b)];
  return 2 * ours.filter((word) => theirs.includes(word)).length > Math.min(ours.length, theirs.length);
}

/** Those that have most of the code's rare words. */
function filesWithWordsOf(index: ProjectIndex, code: string): FileKey[] {
  const scores = new Map<FileKey, number>();
  for (const term of new Set(termsOf(code))) {
    const holders = index.postings(term);
    for (const { key } of holders) scores.set(key, (scores.get(key) ?? 0) + 1 / holders.length);
  }
  return [...scores]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_FILES_SEARCHED)
    .map(([key]) => key);
}
