import type { IndexedFile } from '../../model/graph';
import type { FileKey, NodeId } from '../../model/ids';
import { termsOf } from '../../text/words';
import { PassageFinder } from '../ranking/passage';
import { overlapOf, rarityOf, type Task } from '../ranking/task';
import { type Excerpt, sourceLines } from '../source-lines';
import type { Search } from '../sources/source';

/** A few lines of a file, and what they are likely to be worth to the task. */
export interface Passage {
  /** The file's id. */
  file: FileKey;
  lines: Excerpt[];
  /** The first line of the symbol around them, which says where they stand. */
  heading?: Excerpt;
  /** It lies in a symbol that the task names. */
  isNamed: boolean;
  /** For each character. */
  worth: number;
}

const PASSAGE_LINES = 6;
const MAX_LINE_LENGTH = 300;
const MAX_LINES = 5000;
/** Lines that say nothing of what code does. */
const FILLER =
  /^\s*$|^\s*(import\b(?!\s*\()|from \S+ import\b|\/\*\*\s*$|\*\/?\s*$)|^\s*[)\]}>;,/]+\s*$|^\s*<\/[\w.]+>\s*$/;
/** In shares of a file's best passage: what one with none of the task's words is worth, and what it gains from beside it. */
const WORTH = { any: 0.1, neighbour: 0.3, symbol: 0.4, named: 3 };
/** A longer file has more places to change, but not in proportion. */
const SIZE_EFFECT = 0.35;
const COMMENT = /^\s*(\/\/|\/\*|\* |# )/;
/** Comments hold the task's words more often than code does, and are changed less often. */
const COMMENT_WORTH = 0.3;

/** A file's passages. `chance` is how likely the task is to concern the file, and is shared out among them. */
export function passagesOf(search: Search, file: IndexedFile, named: readonly NodeId[], chance: number): Passage[] {
  const all = sourceLines(search.project, file).slice(0, MAX_LINES);
  const symbols = search.index.symbolsIn(file.key).filter(({ kind }) => kind !== 'module');
  const groups = grouped(
    withoutFiller(all),
    new Set(symbols.flatMap(({ kind, line }) => (kind === 'property' ? [] : line))),
  );
  const matches = matchesOf(search.task, groups);
  const around = groups.map(([first]) =>
    symbols.filter(({ line, endLine }) => line <= first!.line && first!.line <= endLine),
  );
  const nameShares = new Map(symbols.map((it) => [it, overlapOf(search.task, new Set(termsOf(it.name))).share]));
  const bestName = Math.max(0, ...nameShares.values()) || 1;
  const isNamed = (at: number): boolean => around[at]!.some(({ id }) => named.includes(id));
  const scores = groups.map((_, at) => {
    const holders = around[at] ?? [];
    const byName = Math.max(0, ...holders.map((it) => nameShares.get(it) ?? 0)) / bestName;
    const beside = Math.max(matches[at - 1] ?? 0, matches[at + 1] ?? 0);
    return (
      WORTH.any + matches[at]! + WORTH.neighbour * beside + WORTH.symbol * byName ** 2 + (isNamed(at) ? WORTH.named : 0)
    );
  });
  const total = scores.reduce((sum, score) => sum + score, 0);
  return groups.map((lines, at) => {
    const characters = lines.reduce((sum, { text }) => sum + text.trim().length + 6, 40);
    const comments = lines.filter(({ text }) => file.role === 'source' && COMMENT.test(text)).length / lines.length;
    const share = (scores[at]! / total) * groups.length ** SIZE_EFFECT * COMMENT_WORTH ** comments;
    const heading = all[(around[at]?.findLast(({ kind }) => kind !== 'property')?.line ?? 0) - 1];
    return {
      file: file.key,
      isNamed: isNamed(at),
      lines,
      heading: heading && isShown(heading) ? heading : undefined,
      worth: (chance * share) / characters,
    };
  });
}

function isShown({ text }: Excerpt): boolean {
  return text.length <= MAX_LINE_LENGTH && !FILLER.test(text);
}

/** Also without the names inside an import of several lines. */
function withoutFiller(lines: readonly Excerpt[]): Excerpt[] {
  let isInImport = false;
  return lines.filter((line) => {
    const wasInImport = isInImport;
    isInImport = isInImport ? !/[})]/.test(line.text) : /^(import\b[^'"]*\{|from \S+ import \()[^})]*$/.test(line.text);
    return !wasInImport && isShown(line);
  });
}

/** A symbol begins a new passage. */
function grouped(lines: readonly Excerpt[], starts: ReadonlySet<number>): Excerpt[][] {
  const groups: Excerpt[][] = [];
  for (const line of lines) {
    const last = groups.at(-1);
    const isFull = !last || last.length >= (starts.has(line.line) ? PASSAGE_LINES / 2 : PASSAGE_LINES);
    if (isFull) groups.push([line]);
    else last.push(line);
  }
  return groups;
}

/** From 0 to 1. A word counts by how rare it is in this file, since one that is everywhere in it points nowhere. */
function matchesOf(task: Task, groups: readonly Excerpt[][]): number[] {
  const finder = new PassageFinder(task);
  const held = groups.map((lines) => finder.termsIn(lines.map(({ text }) => text).join('\n')));
  const weights = new Map(
    task.terms.map((term) => {
      const holders = held.filter((terms) => terms.has(term)).length;
      return [term, Math.sqrt(term.rarity) * rarityOf(holders, groups.length)];
    }),
  );
  const sums = held.map((terms) => [...terms].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0));
  const best = Math.max(0, ...sums) || 1;
  return sums.map((sum) => (sum / best) ** 1.5);
}
