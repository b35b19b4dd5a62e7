import type { Certainty, Edge, EdgeKind } from '../../model/graph';
import { fileKey, type Location, type NodeId } from '../../model/ids';
import type { CodeGraph } from './code-graph';
import { edgeFromParent, edgesToChildren } from './containment';
import { withoutWritesByGet } from './unbound-routes';
import { labelOf } from './uses';

export interface Step extends Location {
  id: NodeId;
  kind: 'symbol' | 'route' | 'table';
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
  /** Chains through a route that reach no table. */
  withoutTable: Chain[];
}

type Path = Edge[];

const RUNS = new Set<EdgeKind>(['calls', 'references', 'handles', 'contains']);

const isAccess = ({ kind }: Edge): boolean => kind === 'reads' || kind === 'writes';

/** The chains from a client's request, through the targets, to a table: the shortest for each request, route, table and access. */
export function traceFlow(graph: CodeGraph, targets: readonly NodeId[]): Trace {
  const tracer = new FlowTracer(graph);
  const shortest = new Map<string, Path>();
  const paths = targets.flatMap((id) => tracer.through(id));
  for (const path of withoutWritesByGet(graph, paths, targets)) {
    const key = identityOf(path);
    if (path.length < (shortest.get(key)?.length ?? Infinity)) shortest.set(key, path);
  }
  const trace: Trace = { items: [], withoutTable: [] };
  for (const path of shortest.values()) {
    const last = path.at(-1);
    if (last && isAccess(last))
      trace.items.push({ access: last.kind === 'writes' ? 'write' : 'read', ...chainOf(graph, path) });
    else if (last) trace.withoutTable.push(chainOf(graph, path));
  }
  trace.items.sort((a, b) => Number(a.access === 'read') - Number(b.access === 'read'));
  return trace;
}

function identityOf(path: Path): string {
  const crossings = path.filter(({ kind }) => kind === 'requests' || kind === 'handles');
  const parts = crossings.map((edge) =>
    edge.kind === 'handles' ? edge.from : `${edge.repo}:${edge.path}:${edge.line} ${edge.to}`,
  );
  const last = path.at(-1);
  return [...(parts.length ? parts : [path[0]?.from]), last && isAccess(last) ? `${last.kind} ${last.to}` : ''].join(
    '\n',
  );
}

class FlowTracer {
  private readonly belowRoute = new Map<NodeId, Path[]>();

  constructor(private readonly graph: CodeGraph) {}

  through(id: NodeId): Path[] {
    const kind = this.graph.node(id)?.kind;
    if (kind === 'table') return (['writes', 'reads'] as const).flatMap((access) => this.into(id, access));
    const above =
      kind === 'route'
        ? this.withRequests(id, [])
        : this.search([[id, []]], 'up').flatMap(([route, path]) => this.withRequests(route, path));
    const below = kind === 'route' ? this.fromRoute(id) : this.down(id, true);
    return (above.length ? above : [[]]).flatMap((head) =>
      (below.length ? below : [[]]).map((tail) => [...head, ...tail]),
    );
  }

  private into(table: NodeId, access: EdgeKind): Path[] {
    const accesses = this.graph.incoming(table).filter(({ kind }) => kind === access);
    const fromRoutes = this.search(
      accesses.map((edge) => [edge.from, [edge]]),
      'up',
    ).flatMap(([route, path]) => this.withRequests(route, path));
    // Jobs and scripts reach the table too, although no route leads to them.
    const others = accesses.filter(({ from }) => this.search([[from, []]], 'up').length === 0);
    return [...fromRoutes, ...others.map((edge) => [edge])];
  }

  private withRequests(route: NodeId, path: Path): Path[] {
    const requests = this.graph.incoming(route).filter(({ kind }) => kind === 'requests');
    return requests.length ? requests.map((request) => [request, ...path]) : [path];
  }

  private fromRoute(route: NodeId): Path[] {
    let paths = this.belowRoute.get(route);
    if (!paths) {
      paths = this.down(route, false);
      if (paths.length === 0) paths = this.graph.outgoing(route).map((handles) => [handles]);
      this.belowRoute.set(route, paths);
    }
    return paths;
  }

  /** To each table, and with `crossesRequests` also through the requests that are made on the way. */
  private down(start: NodeId, crossesRequests: boolean): Path[] {
    const paths = new Map<string, Path[]>();
    for (const [id, path] of this.search([[start, []]], 'down')) {
      for (const edge of this.graph.outgoing(id)) {
        if (isAccess(edge) && !paths.has(edge.kind + edge.to)) paths.set(edge.kind + edge.to, [[...path, edge]]);
        if (edge.kind !== 'requests' || !crossesRequests) continue;
        const tails = this.fromRoute(edge.to);
        paths.set(
          `${id} ${edge.line} ${edge.to}`,
          (tails.length ? tails : [[]]).map((tail) => [...path, edge, ...tail]),
        );
      }
    }
    return [...paths.values()].flat();
  }

  /** Breadth first, without crossing a request. Going up it gives the routes reached; going down, every node. */
  private search(starts: [NodeId, Path][], direction: 'up' | 'down'): [NodeId, Path][] {
    const { graph } = this;
    const paths = new Map(starts.toReversed());
    for (const [id, path] of paths) {
      const edges =
        direction === 'up'
          ? [...graph.incoming(id), ...edgeFromParent(graph, id)]
          : [...graph.outgoing(id), ...edgesToChildren(graph, id)];
      for (const edge of edges) {
        const next = direction === 'up' ? edge.from : edge.to;
        const onlyRegisters = edge.kind === 'references' && graph.isHandler(edge.to);
        if (
          paths.has(next) ||
          !RUNS.has(edge.kind) ||
          onlyRegisters ||
          graph.index.file(fileKey(edge.repo, edge.path))?.role === 'test'
        )
          continue;
        paths.set(next, direction === 'up' ? [edge, ...path] : [...path, edge]);
      }
    }
    return [...paths].filter(([, path]) => direction === 'down' || path[0]?.kind === 'handles');
  }
}

function chainOf(graph: CodeGraph, path: Path): Chain {
  const ids = [...path.map(({ from }) => from), ...path.slice(-1).map(({ to }) => to)];
  const steps = ids.flatMap((id, at): Step[] => {
    const node = graph.node(id);
    const edge = path[at];
    if (!node) return [];
    const kind = node.kind === 'route' || node.kind === 'table' ? node.kind : 'symbol';
    const next = edge && { via: edge.kind, repo: edge.repo, path: edge.path, line: edge.line };
    // One component may make several requests, so that step stands at the request.
    const line = edge?.kind === 'requests' ? edge.line : node.line;
    return [{ id, kind, name: node.name, label: labelOf(graph, id), repo: node.repo, path: node.path, line, next }];
  });
  return { certainty: path.every(({ certainty }) => certainty === 'static') ? 'static' : 'inferred', steps };
}
