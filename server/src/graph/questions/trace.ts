import { accessOf, type EdgeKind, flowOf, leavesEntry } from '../../model/edge-kinds';
import type { Certainty } from '../../model/graph';
import type { Location, NodeId } from '../../model/ids';
import { isSurfaceKind, type SurfaceKind } from '../../model/node-kinds';
import type { CodeGraph } from './code-graph';
import { FlowPaths, type Path } from './flow-paths';
import { withoutUnreachedWrites } from './read-only-requests';
import { labelOf } from './uses';

export interface Step extends Location {
  id: NodeId;
  kind: 'symbol' | SurfaceKind;
  name: string;
  /** The name with its class, for a symbol. */
  label: string;
  /** How and where it leads to the next step. */
  next?: Location & { via: EdgeKind };
}

export interface Chain {
  certainty: Certainty;
  steps: Step[];
}

export interface Trace {
  items: (Chain & { access: 'read' | 'write' })[];
  /** Chains through an entry that reach no table. */
  withoutTable: Chain[];
}

/** The paths that a trace follows. Its blind spots go through the same edges, and so share them. */
export function tracedPaths(graph: CodeGraph): FlowPaths {
  return new FlowPaths(graph, { guesses: true });
}

/** The chains from a client's request, through the targets, to a table: the shortest for each request, entry, table and access. */
export function traceFlow(graph: CodeGraph, targets: readonly NodeId[], flow: FlowPaths = tracedPaths(graph)): Trace {
  const shortest = new Map<string, Path>();
  const paths = targets.flatMap((id) => flow.through(id));
  for (const path of withoutUnreachedWrites(graph, paths, targets)) {
    const key = identityOf(path);
    if (path.length < (shortest.get(key)?.length ?? Infinity)) shortest.set(key, path);
  }
  const trace: Trace = { items: [], withoutTable: [] };
  for (const path of shortest.values()) {
    const last = path.at(-1);
    const access = last && accessOf(last);
    if (access) trace.items.push({ access, ...chainOf(graph, path) });
    else if (last) trace.withoutTable.push(chainOf(graph, path));
  }
  trace.items.sort((a, b) => Number(a.access === 'read') - Number(b.access === 'read'));
  return trace;
}

function identityOf(path: Path): string {
  const crossings = path.flatMap((edge) => {
    if (leavesEntry(edge)) return edge.from;
    return flowOf(edge) === 'sends' ? `${edge.repo}:${edge.path}:${edge.line} ${edge.to}` : [];
  });
  const last = path.at(-1);
  const ending = last && accessOf(last) ? `${last.kind} ${last.to}` : '';
  return [...(crossings.length ? crossings : [path[0]?.from]), ending].join('\n');
}

function chainOf(graph: CodeGraph, path: Path): Chain {
  const ids = [...path.map(({ from }) => from), ...path.slice(-1).map(({ to }) => to)];
  const steps = ids.flatMap((id, at): Step[] => {
    const node = graph.node(id);
    const edge = path[at];
    if (!node) return [];
    const kind = isSurfaceKind(node.kind) ? node.kind : 'symbol';
    const next = edge && { via: edge.kind, repo: edge.repo, path: edge.path, line: edge.line };
    // One component may make several requests, so that step stands at the request.
    const line = edge && flowOf(edge) === 'sends' ? edge.line : node.line;
    return [{ id, kind, name: node.name, label: labelOf(graph, id), repo: node.repo, path: node.path, line, next }];
  });
  return { certainty: path.every(({ certainty }) => certainty === 'static') ? 'static' : 'inferred', steps };
}
