import type { Span } from '../../languages/fingerprint';
import type { LocatedNode, LocatedSyntax } from '../../languages/located-syntax';
import type { TokenWindow } from '../../model/evidence';

export interface Lines {
  line: number;
  endLine: number;
}

export interface WindowMatch extends Lines {
  /** Whether the tokens on that side are as they were. */
  before: boolean;
  after: boolean;
}

const HEAD_TOKENS = 6;
const NEIGHBOUR_TOKENS = 12;

function digest({ stream }: LocatedSyntax, start: number, end: number): string {
  return stream.digest([{ start: Math.max(0, start), end: Math.min(stream.length, end) }]);
}

/** The kind of node around a span. Without it, `ready` would still be found in `!ready`. */
function parentOf(syntax: LocatedSyntax, { start }: Span): string {
  const parent = syntax.nodes.findLast((it) => it.start < start && it.end > start);
  return parent ? digest(syntax, parent.start, parent.start + 1) : '';
}

function isLeaf({ nodes }: LocatedSyntax, at: number): boolean {
  return (nodes[at + 1]?.start ?? Infinity) >= nodes[at]!.end;
}

/** The tokens on some lines. A node that only starts there gives its kind alone. Undefined if they hold no syntax. */
export function spanOfLines(syntax: LocatedSyntax, { line, endLine }: Lines): Span | undefined {
  const span = { start: Infinity, end: 0 };
  for (const [at, node] of syntax.nodes.entries()) {
    const leaf = isLeaf(syntax, at);
    if (node.line > endLine || (leaf ? node.endLine : node.line) < line) continue;
    span.start = Math.min(span.start, node.start);
    span.end = Math.max(span.end, leaf || node.endLine <= endLine ? node.end : node.start + 1);
  }
  return span.end > span.start ? span : undefined;
}

export function pinWindow(
  syntax: LocatedSyntax,
  span: Span,
  scope: Lines | undefined,
): { fingerprint: string; window: TokenWindow } {
  const { start, end } = span;
  const fingerprint = digest(syntax, start, end);
  const window: TokenWindow = {
    length: end - start,
    head: digest(syntax, start, Math.min(end, start + HEAD_TOKENS)),
    parent: parentOf(syntax, span),
    before: digest(syntax, start - NEIGHBOUR_TOKENS, start),
    after: digest(syntax, end, end + NEIGHBOUR_TOKENS),
    copies: 0,
  };
  const copies = findWindows(syntax, fingerprint, window, scope);
  window.copies = copies.length;
  // A neighbour that a copy has too tells nothing.
  for (const side of ['before', 'after'] as const) if (copies.filter((it) => it[side]).length > 1) window[side] = '';
  return { fingerprint, window };
}

/** Every place within `scope` that holds the same tokens. */
export function findWindows(
  syntax: LocatedSyntax,
  fingerprint: string,
  window: TokenWindow,
  scope: Lines | undefined,
): WindowMatch[] {
  const matches: WindowMatch[] = [];
  for (const [at, { start, line }] of syntax.nodes.entries()) {
    if (start === syntax.nodes[at - 1]?.start || (scope && (line < scope.line || line > scope.endLine))) continue;
    const end = start + window.length;
    if (digest(syntax, start, Math.min(end, start + HEAD_TOKENS)) !== window.head) continue;
    if (digest(syntax, start, end) !== fingerprint || parentOf(syntax, { start, end }) !== window.parent) continue;
    const inside = syntax.nodes.filter((it) => it.start >= start && it.start < end);
    const endLine = inside.reduce((last, it) => Math.max(last, it.end <= end ? it.endLine : it.line), line);
    const before = digest(syntax, start - NEIGHBOUR_TOKENS, start) === window.before;
    const after = digest(syntax, end, end + NEIGHBOUR_TOKENS) === window.after;
    matches.push({ line, endLine, before, after });
  }
  return matches;
}

/** The line that now follows what stood before a window, which is where a changed one most likely is. */
export function lineAfterNeighbour(syntax: LocatedSyntax, { before }: TokenWindow): number | undefined {
  const isNext = ({ start }: LocatedNode): boolean => digest(syntax, start - NEIGHBOUR_TOKENS, start) === before;
  const lines = new Set(syntax.nodes.filter(isNext).map(({ line }) => line));
  return lines.size === 1 ? [...lines][0] : undefined;
}

/** The last line before what stood after a window that now begins at `line`. */
export function lineBeforeNeighbour(syntax: LocatedSyntax, { after }: TokenWindow, line: number): number | undefined {
  const isLast = ({ end, line: own }: LocatedNode): boolean =>
    own >= line && digest(syntax, end, end + NEIGHBOUR_TOKENS) === after;
  const last = syntax.nodes.filter(isLast);
  return new Set(last.map(({ end }) => end)).size === 1 ? Math.max(...last.map(({ endLine }) => endLine)) : undefined;
}
