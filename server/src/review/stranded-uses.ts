import { type BlindSpot, blindSpot } from '../coverage/blind-spot';
import type { Edge } from '../model/graph';
import { keyOf, lineKeyOf, type Location } from '../model/ids';
import type { ReviewFinding } from '../model/review';
import { escapePattern } from '../text/patterns';
import type { Change } from './change';
import { mayOverride } from './references/library-bases';

/** The last line of defence: an unedited line that led to a member which is gone, leads nowhere now, and has no finding. */
export function strandedUses(change: Change, found: readonly ReviewFinding[]): BlindSpot[] {
  const { before, after, comparison } = change;
  const reported = new Set(found.flatMap((it) => [it, ...it.affected]).map(lineKeyOf));
  return comparison.edges.removed.flatMap((edge) => {
    const old = edge.certainty === 'static' && edge.kind === 'calls' ? before.index.symbol(edge.to) : undefined;
    if (old?.kind !== 'method' || after.index.symbol(change.symbolNow(old.id))?.name === old.name) return [];
    if (mayOverride(before, old)) return [];
    const message = `This called ${old.qualifiedName}, which is gone. Read what it calls now.`;
    return linesLeftAs(change, edge, old.name)
      .filter((at) => !reported.has(lineKeyOf(at)) && !leadsToNamesake(change, at, old.name))
      .map((at) => blindSpot('use', old.name, at, message));
  });
}

/** Where the calling function still has the line that made the edge. */
function linesLeftAs(change: Change, edge: Edge, name: string): Location[] {
  const { before, after } = change;
  const [text, caller] = [before.lineAt(edge)?.trim(), after.index.symbol(change.symbolNow(edge.from))];
  if (!caller) return [];
  const calls = after.linesMatching(keyOf(caller), new RegExp(String.raw`\.${escapePattern(name)}\b`));
  return calls.filter((at) => at.text.trim() === text && at.line >= caller.line && at.line <= caller.endLine);
}

function leadsToNamesake({ after }: Change, place: Location, name: string): boolean {
  const edges = after.index.edgesIn(keyOf(place));
  return edges.some(({ line, to }) => line === place.line && after.index.symbol(to)?.name === name);
}
