import { routeShape } from '../../graph/route-matching';
import { fileKey, type Location } from '../../model/ids';
import type { TextEdit } from '../../model/review';
import type { Route } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import type { Inspector } from '../inspector';

/** A formatter puts a long call's URL on one of the next lines. */
const LINES_AFTER_CALL = 3;

/** The edits that turn the literal URLs of some calls from a route's old path into its new one. */
export function urlEdits(state: Inspector, old: Route, now: Route, calls: readonly Location[]): TextEdit[] {
  const [from, to] = differingParts(old.pattern, now.pattern);
  if (old.method !== now.method || !from || /[{*]/.test(from + to)) return [];
  // A procedure is called by its dotted name.
  const literal = new RegExp(`(?<=[/.])${escapePattern(from)}(?=[/?#'"\`.]|\\$\\{)`, 'g');
  return calls.flatMap(({ repo, path, line }) => {
    const lines =
      state
        .read(fileKey(repo, path))
        ?.split('\n')
        .slice(line - 1, line + LINES_AFTER_CALL) ?? [];
    const at = lines.findIndex((text) => text.search(literal) >= 0);
    const [only, ...others] = lines[at]?.matchAll(literal) ?? [];
    return only && others.length === 0 ? { repo, path, line: line + at, column: only.index + 1, from, to } : [];
  });
}

/** Without the segments that both begin and end with, but at least one of each. */
function differingParts(old: string, now: string): [string, string] {
  const [a = [], b = []] = [old, now].map((pattern) =>
    routeShape(pattern)
      .slice(1)
      .split(/(?=[/.])|(?<=[/.])/),
  );
  const isLong = (): boolean => a.length > 2 && b.length > 2;
  while (isLong() && a.at(-1) === b.at(-1) && a.at(-2) === b.at(-2)) for (const parts of [a, b]) parts.splice(-2);
  while (isLong() && a[0] === b[0] && a[1] === b[1]) for (const parts of [a, b]) parts.splice(0, 2);
  return [a.join(''), b.join('')];
}
