import { accessOf, flowOf } from '../model/edge-kinds';
import type { Edge } from '../model/graph';
import type { Comparison } from './compare';

/** Edges from code that is still there, at today's lines, to what the change has taken away. */
export function orphanedEdges(comparison: Comparison): Edge[] {
  return [
    ...orphanedCalls(comparison),
    ...orphanedUses(comparison),
    ...orphanedBySurface(comparison),
    ...orphanedByColumn(comparison),
  ];
}

/** Calls of what was removed no longer resolve, so only their name ties them to it. */
function orphanedCalls({ after, symbols }: Comparison): Edge[] {
  return symbols.flatMap(({ change, before: old }) => {
    if (!old || change === 'changed') return [];
    return after
      .unresolvedCalls(old.name)
      .map((call): Edge => ({ ...call, kind: 'calls', to: old.id, certainty: 'inferred' }));
  });
}

/** Unchanged code that named a removed constant, class or type. */
function orphanedUses(comparison: Comparison): Edge[] {
  const { symbols, edges } = comparison;
  const gone = new Set(symbols.flatMap(({ change, before }) => (change === 'removed' ? (before?.id ?? []) : [])));
  return edges.removed
    .filter(({ kind, to }) => kind !== 'calls' && gone.has(to))
    .flatMap((edge) => whereUnchanged(comparison, edge));
}

/** Unchanged queries that named a column which is gone, or no longer as it was. */
function orphanedByColumn(comparison: Comparison): Edge[] {
  return comparison.nodes.flatMap(({ before: table, parts }) => {
    const altered = parts.flatMap(({ change, name }) => (change === 'added' ? [] : name));
    if (!table || altered.length === 0) return [];
    const namesOne = ({ to, columns }: Edge): boolean => to === table.id && altered.some((it) => columns?.includes(it));
    return comparison.before
      .surface()
      .edges.filter(namesOne)
      .flatMap((edge) => whereUnchanged(comparison, edge));
  });
}

function whereUnchanged({ before, after }: Comparison, edge: Edge): Edge[] {
  const [was, now] = [before.symbol(edge.from), after.symbol(edge.from)];
  return was && now && was.fingerprint === now.fingerprint ? [{ ...edge, line: edge.line + now.line - was.line }] : [];
}

/** Requests, sends and queries whose entry or resource is gone. */
function orphanedBySurface({ before, after, nodes, edges }: Comparison): Edge[] {
  const gone = new Set(nodes.flatMap((it) => (it.change === 'changed' ? [] : (it.before?.id ?? []))));
  const { requests, sends } = after.surface();
  const unanswered = [
    ...requests.filter((it) => it.routes.length === 0),
    ...sends.filter((it) => it.entries.length === 0),
  ];
  return edges.removed.flatMap((edge) => {
    const [was, now] = [before.symbol(edge.from), after.symbol(edge.from)];
    if (!gone.has(edge.to) || !was || !now) return [];
    const isRedirected = edges.added.some(({ kind, from }) => kind === edge.kind && from === edge.from);
    if (was.fingerprint === now.fingerprint && !(isRedirected && accessOf(edge)))
      return { ...edge, line: edge.line + now.line - was.line };
    const still = flowOf(edge) === 'sends' ? unanswered.filter(({ from }) => from === edge.from) : [];
    return still.map(({ line }): Edge => ({ ...edge, line, certainty: 'inferred' }));
  });
}
