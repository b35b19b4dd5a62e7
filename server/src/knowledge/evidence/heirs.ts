import { isNewSince, newNamesakes } from '../../changes/identity';
import { likeness, type Sketch } from '../../changes/likeness';
import type { Evidence } from '../../model/evidence';
import type { SymbolNode } from '../../model/graph';
import { type FileKey, keyOf, splitFileKey } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { stemsOf, termsOf } from '../../text/words';
import type { Checkout } from '../checkout';
import { committedSymbol, pastFile } from './committed';
import { lastCommitWith } from './last-seen';
import { sketchIn, sketchOfSymbol, type Trail } from './trail';

/** The likeness that it takes to be the same code, edited: the less else is the same, the more. */
const LEAST_LIKENESS = { moved: 0.4, movedToOtherOwner: 0.65, renamedAlike: 0.6, renamed: 0.8, movedAndRenamed: 0.8 };
/** Slighter code, in pairs of words, is like too much else to be known under another name or owner. */
const LEAST_SIZE = { renamed: 12, movedAndRenamed: 25 };
const EQUAL_WITHIN = 0.08;
const MAX_FILES_SEARCHED = 12;

interface Candidate {
  symbol: SymbolNode;
  sketch: Sketch;
  score: number;
}

/** What a symbol has become that is neither in its place nor intact anywhere else. Several fit equally. */
export async function editedElsewhere(checkout: Checkout, trail: Trail, evidence: Evidence): Promise<SymbolNode[]> {
  const { index } = checkout;
  const { key, mark, sketch } = trail;
  const alike = (symbols: readonly SymbolNode[], least: number): Candidate[] =>
    symbols
      .map((symbol) => {
        const its = sketchOfSymbol(checkout, symbol);
        return { symbol, sketch: its, score: likeness(sketch, its) };
      })
      .filter(({ score }) => score >= least);

  const namesakes = newNamesakes(index, mark);
  const withOwner = namesakes.filter((it) => it.qualifiedName === mark.qualifiedName);
  const moved = alike(withOwner, LEAST_LIKENESS.moved);
  if (moved.length > 0) return likeliest(moved);

  // A class that is dissolved leaves its methods behind as functions.
  const isUnwrapped = (it: SymbolNode): boolean =>
    keyOf(it) === key && it.kind === 'function' && mark.kind === 'method';
  const newIn = (file: FileKey): SymbolNode[] => index.symbolsIn(file).filter((it) => isNewSince(mark, it));
  const withLikeName = (): SymbolNode[] => newIn(key).filter(({ name }) => sharesMostWords(name, mark.name));
  const elsewhere = (): SymbolNode[] =>
    filesWithWordsOf(index, evidence.text ?? '')
      .filter((file) => file !== key && splitFileKey(file).repo === splitFileKey(key).repo)
      .flatMap(newIn);
  const goesByLikeness = !trail.isLost && sketch.length >= LEAST_SIZE.renamed;
  // Only a commit tells whether a symbol of another name, in another file, is new.
  const mayBeBoth = goesByLikeness && sketch.length >= LEAST_SIZE.movedAndRenamed && trail.commit !== undefined;
  const searches = [
    // A member's name, such as `render`, says little once its owner is another.
    () => (goesByLikeness ? alike(namesakes, LEAST_LIKENESS.movedToOtherOwner) : []),
    () => alike(index.symbolsNamed(mark.name).filter(isUnwrapped), LEAST_LIKENESS.movedToOtherOwner),
    () => (goesByLikeness ? alike(withLikeName(), LEAST_LIKENESS.renamedAlike) : []),
    () => (goesByLikeness ? alike(newIn(key), LEAST_LIKENESS.renamed) : []),
    () => (mayBeBoth ? alike(elsewhere(), LEAST_LIKENESS.movedAndRenamed) : []),
  ];
  for (const search of searches) {
    const heirs = await withoutLookAlikes(checkout, trail, search());
    if (heirs.length > 0) return likeliest(heirs);
  }
  return [];
}

function likeliest(candidates: Candidate[]): SymbolNode[] {
  const best = Math.max(...candidates.map(({ score }) => score));
  return candidates.filter(({ score }) => score >= best - EQUAL_WITHIN).map(({ symbol }) => symbol);
}

/**
 * Code that is written to one pattern, as handlers are, is all alike. So an heir did not yet exist while the symbol
 * did, and is more like it than like any other that stood beside it.
 */
async function withoutLookAlikes(checkout: Checkout, trail: Trail, candidates: Candidate[]): Promise<Candidate[]> {
  if (candidates.length === 0) return [];
  const { project } = checkout;
  const { mark } = trail;
  const place = splitFileKey(trail.key);
  const commit = (await lastCommitWith(checkout, place, mark.qualifiedName)) ?? trail.commit;
  const file = await pastFile(project, place, commit);
  const own = file?.symbols.find((it) => it.qualifiedName === mark.qualifiedName);
  const isBeside = ({ kind, line, endLine }: Pick<SymbolNode, 'kind' | 'line' | 'endLine'>): boolean =>
    own !== undefined && kind === own.kind && (endLine < own.line || line > own.endLine);
  const siblings = file?.symbols.filter(isBeside) ?? [];

  const heirs: Candidate[] = [];
  for (const candidate of candidates) {
    const { symbol, sketch, score } = candidate;
    const rivals = siblings.filter(({ name }) => nameFit(name, symbol.name) >= nameFit(mark.name, symbol.name));
    if (rivals.some((it) => likeness(sketch, sketchIn(file?.text ?? '', it)) >= score - EQUAL_WITHIN)) continue;
    const then = symbol.repo === place.repo ? { ...symbol, commit } : undefined;
    const existed = then && (await committedSymbol(project, then, symbol.qualifiedName)) !== undefined;
    if (!existed) heirs.push(candidate);
  }
  return heirs.filter((heir) => keyOf(heir.symbol) === trail.key || !isOneOfMany(checkout, heir, heirs));
}

/** Whether other classes have a method of its name that is just as like it, as the plugins of one interface do. */
function isOneOfMany(checkout: Checkout, { symbol, sketch, score }: Candidate, heirs: Candidate[]): boolean {
  if (symbol.kind !== 'method') return false;
  return checkout.index
    .symbolsNamed(symbol.name)
    .filter(({ id }) => !heirs.some((heir) => heir.symbol.id === id))
    .some((other) => likeness(sketch, sketchOfSymbol(checkout, other)) >= score - EQUAL_WITHIN);
}

function nameFit(a: string, b: string): number {
  if (a === b) return 2;
  return sharesMostWords(a, b) ? 1 : 0;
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
