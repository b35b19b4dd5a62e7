import { languageOf } from '../../languages/file-kinds';
import { EDGE_KINDS } from '../../model/edge-kinds';
import type { Certainty, Edge, SymbolNode } from '../../model/graph';
import { fileKey, type Location, type NodeId } from '../../model/ids';
import type { SurfaceKind } from '../../model/node-kinds';
import { entriesOf } from '../../model/surface';
import { compareLocations } from '../../text/order';
import type { CodeGraph } from './code-graph';
import { edgeFromParent, edgesToChildren } from './containment';
import { edgesFromEntriesBehind } from './request-hooks';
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

export interface ImpactOptions {
  maxDepth?: number;
  /** Edges into things that no longer exist. */
  orphaned?: Edge[];
  /** More edges to a node than the graph has. */
  extraUsers?: (id: NodeId) => Edge[];
}

/** How a node depends on the change. One that only `holds` a function passes the change on to those that call it. */
type Reach = 'changed' | 'depends' | 'holds';

/**
 * Everything that depends on `changed`, by its shortest chain. A node counts as inferred only if no chain of static
 * edges reaches it.
 */
export function findImpact(
  graph: CodeGraph,
  changed: readonly NodeId[],
  { maxDepth = Infinity, orphaned = [], extraUsers }: ImpactOptions = {},
): Impact {
  const start = new Set(changed);
  const reached = new Map<NodeId, Affected[]>();
  let cutByDepth = false;
  for (const certainty of ['static', 'inferred'] as const) {
    const queue = new Map(changed.map((id) => [id, { id, depth: 0, reach: 'changed' as Reach }]));
    const visit = (edge: Edge, depth: number): void => {
      if (start.has(edge.from) || (certainty === 'static' && edge.certainty !== 'static')) return;
      const known = reached.get(edge.from) ?? [];
      // Every place that uses the target itself is listed; further out, one place for each node is enough.
      const isNewPlace =
        depth === 1 && !known.some((it) => it.depth === 1 && it.line === edge.line && it.path === edge.path);
      if (depth > maxDepth) {
        cutByDepth ||= known.length === 0;
        return;
      }
      if (known.length === 0 || isNewPlace)
        reached.set(edge.from, [
          ...known,
          { ...useOf(graph, edge, 'from'), certainty, depth, through: labelOf(graph, edge.to) },
        ]);
      const reach = reachAlong(graph, edge);
      if (reach && !queue.has(`${reach} ${edge.from}`))
        queue.set(`${reach} ${edge.from}`, { id: edge.from, depth, reach });
    };
    for (const edge of orphaned) visit(edge, 1);
    for (const { id, depth, reach } of queue.values())
      for (const edge of [...dependents(graph, id, reach), ...(extraUsers?.(id) ?? [])]) visit(edge, depth + 1);
  }
  const items = [...reached.values()]
    .flat()
    .sort(
      (a, b) =>
        a.depth - b.depth ||
        Number(a.certainty !== 'static') - Number(b.certainty !== 'static') ||
        compareLocations(a, b),
    );
  return { items, ...endingsOf(graph, start, items), cutByDepth };
}

/** Undefined where the change goes no further. */
function reachAlong(graph: CodeGraph, edge: Edge): Reach | undefined {
  if (EDGE_KINDS[edge.kind].stopsImpact || graph.takesWholeRows(edge)) return undefined;
  const [user, used] = [graph.index.symbol(edge.from), graph.index.symbol(edge.to)];
  // The server that renders a page runs neither its scripts nor its forms.
  if (languageOf(edge.path) === 'html' && edge.kind !== 'renders' && languageOf(used?.path ?? '') !== 'python')
    return undefined;
  if (isType(user)) return isType(used) ? 'depends' : undefined;
  const isData = user?.kind === 'constant' || user?.kind === 'variable' || user?.kind === 'namespace';
  if (!isData || edge.kind === 'calls' || !used) return 'depends';
  return edge.kind !== 'uses' || used.kind === 'class' || hasMembers(graph, used.id) ? 'holds' : 'depends';
}

function isType(symbol: SymbolNode | undefined): boolean {
  return symbol?.kind === 'type' || symbol?.kind === 'interface';
}

function hasMembers(graph: CodeGraph, id: NodeId): boolean {
  return edgesToChildren(graph, id).length > 0;
}

function dependents(graph: CodeGraph, id: NodeId, reach: Reach): Edge[] {
  const { index } = graph;
  const kind = index.symbol(id)?.kind;
  const isChanged = reach === 'changed';
  // Naming a class as a type does not run its constructor.
  const matters = (edge: Edge): boolean => {
    if (isChanged) return true;
    if (edge.kind === 'uses') return reach !== 'holds' && kind !== 'class' && kind !== 'function';
    return !graph.onlyRegisters(edge);
  };
  const overriding = (isChanged ? graph.hierarchy.overriding(id) : []).flatMap((member) => index.symbol(member) ?? []);
  const incoming = graph.incoming(id);
  return [
    ...incoming.filter(matters),
    ...graph.namesakes.edgesTo(id),
    ...edgeFromParent(graph, id),
    ...edgesFromEntriesBehind(graph, id).filter(({ from }) => !incoming.some((it) => it.from === from)),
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
