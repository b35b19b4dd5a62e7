import { EDGE_KINDS } from '../../model/edge-kinds';
import type { Certainty, Edge } from '../../model/graph';
import { fileKey, type Location, type NodeId } from '../../model/ids';
import type { SurfaceKind } from '../../model/node-kinds';
import { entriesOf } from '../../model/surface';
import { compareLocations } from '../../text/order';
import type { CodeGraph } from './code-graph';
import { edgeFromParent } from './containment';
import { labelOf, type Use, useOf } from './uses';

/** Something that a change reaches, located where it touches the previous link of the chain. */
export interface Affected extends Use {
  /** 1 for a direct user. */
  depth: number;
  /** What it uses. */
  through: string;
}

export interface Ending extends Location {
  name: string;
  depth: number;
  certainty: Certainty;
}

export interface Impact {
  items: Affected[];
  entries: (Ending & { kind: SurfaceKind })[];
  tests: Ending[];
  /** True if the depth limit left something out. */
  cutByDepth: boolean;
}

/**
 * Everything that depends on `changed`, by its shortest chain. A node counts as inferred only if no chain of static
 * edges reaches it. `orphaned` are edges into things that no longer exist.
 */
export function findImpact(
  graph: CodeGraph,
  changed: readonly NodeId[],
  maxDepth = Infinity,
  orphaned: Edge[] = [],
): Impact {
  const start = new Set(changed);
  const reached = new Map<NodeId, Affected[]>();
  let cutByDepth = false;
  for (const certainty of ['static', 'inferred'] as const) {
    const depths = new Map<NodeId, number>(changed.map((id) => [id, 0]));
    const visit = (edge: Edge, depth: number): void => {
      if (start.has(edge.from) || (certainty === 'static' && edge.certainty !== 'static')) return;
      const known = reached.get(edge.from);
      // Every place that uses the target itself is listed; further out, one place for each node is enough.
      const isNewPlace =
        depth === 1 && !known?.some((it) => it.depth === 1 && it.line === edge.line && it.path === edge.path);
      if (depth > maxDepth) cutByDepth ||= !known;
      else if (!known || isNewPlace)
        reached.set(edge.from, [
          ...(known ?? []),
          { ...useOf(graph, edge, 'from'), certainty, depth, through: labelOf(graph, edge.to) },
        ]);
      if (depth <= maxDepth && !depths.has(edge.from) && !EDGE_KINDS[edge.kind].stopsImpact)
        depths.set(edge.from, depth);
    };
    for (const edge of orphaned) visit(edge, 1);
    for (const [id, depth] of depths) for (const edge of dependents(graph, id, depth === 0)) visit(edge, depth + 1);
  }
  const items = [...reached.values()]
    .flat()
    .sort(
      (a, b) =>
        Number(a.certainty !== 'static') - Number(b.certainty !== 'static') ||
        a.depth - b.depth ||
        compareLocations(a, b),
    );
  return { items, ...endingsOf(graph, start, items), cutByDepth };
}

function dependents(graph: CodeGraph, id: NodeId, isChanged: boolean): Edge[] {
  const { index } = graph;
  const kind = index.symbol(id)?.kind;
  // Naming a class as a type does not run its constructor, and registering a handler does not run the handler.
  const matters = (edge: Edge): boolean =>
    isChanged ||
    (edge.kind === 'uses'
      ? kind !== 'class' && kind !== 'function'
      : !(edge.kind === 'references' && graph.isHandler(id)));
  const overriding = (isChanged ? graph.hierarchy.overriding(id) : []).flatMap((member) => index.symbol(member) ?? []);
  return [
    ...graph.incoming(id).filter(matters),
    ...edgeFromParent(graph, id),
    ...overriding.map(({ id: from, repo, path, line }): Edge => ({
      kind: 'inherits',
      from,
      to: id,
      repo,
      path,
      line,
      certainty: 'static',
    })),
  ];
}

function endingsOf(graph: CodeGraph, start: ReadonlySet<NodeId>, items: Affected[]): Pick<Impact, 'entries' | 'tests'> {
  const nearest = new Map<NodeId, Pick<Affected, 'depth' | 'certainty'>>(
    [...start].map((id) => [id, { depth: 0, certainty: 'static' }]),
  );
  for (const item of items) if (!nearest.has(item.id)) nearest.set(item.id, item);
  const entries = entriesOf(graph.index.surface()).flatMap(({ id, kind, name, repo, path, line }) => {
    const found = nearest.get(id);
    return found ? [{ kind, name, repo, path, line, depth: found.depth, certainty: found.certainty }] : [];
  });
  const tests = new Map<string, Ending>();
  for (const { repo, path, line, depth, certainty } of items) {
    const key = fileKey(repo, path);
    if (graph.index.file(key)?.role === 'test' && !tests.has(key))
      tests.set(key, { name: path, repo, path, line, depth, certainty });
  }
  return { entries, tests: [...tests.values()] };
}
