import type { SymbolKind } from '../../model/facts';
import type { Edge, SymbolNode } from '../../model/graph';
import { type Location, type NodeId, splitSymbolId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import type { Route, Table } from '../../model/surface';
import { Hierarchy } from './hierarchy';

export interface GraphNode extends Location {
  id: NodeId;
  kind: SymbolKind | 'file' | 'route' | 'table';
  /** A symbol's is unqualified; a route's is `GET /api/users/{id}`. */
  name: string;
}

export function routeNode({ id, method, pattern, repo, path, line }: Route): GraphNode {
  return { id, kind: 'route', name: `${method} ${pattern}`, repo, path, line };
}

export function tableNode({ id, name, repo, path, line }: Table): GraphNode {
  return { id, kind: 'table', name, repo, path, line };
}

function symbolNode({ id, kind, name, repo, path, line }: SymbolNode): GraphNode {
  return { id, kind, name, repo, path, line };
}

/** The whole graph: the linker's edges, those of routes and tables, and calls that reach an override. */
export class CodeGraph {
  readonly hierarchy: Hierarchy;
  private surfaceNodes: Map<NodeId, GraphNode> | undefined;
  private surfaceEdges: Record<'from' | 'to', Map<NodeId, Edge[]>> | undefined;

  constructor(readonly index: ProjectIndex) {
    this.hierarchy = new Hierarchy(index);
  }

  node(id: NodeId): GraphNode | undefined {
    const symbol = this.index.symbol(id);
    if (symbol) return symbolNode(symbol);
    const file = splitSymbolId(id) ? undefined : this.index.file(id);
    if (file) return { id, kind: 'file', name: file.path, repo: file.repo, path: file.path, line: 1 };
    return (this.surfaceNodes ??= new Map(this.routesAndTables().map((node) => [node.id, node]))).get(id);
  }

  outgoing(id: NodeId): Edge[] {
    const own = this.index.edgesFrom(id).flatMap((edge) => [edge, ...this.hierarchy.dispatched(edge)]);
    return [...own, ...this.surface('from', id)];
  }

  incoming(id: NodeId): Edge[] {
    const throughBases = this.hierarchy
      .overridden(id)
      .flatMap((base) => this.index.edgesTo(base))
      .flatMap((edge) => this.hierarchy.dispatched(edge).filter(({ to }) => to === id));
    return [...this.index.edgesTo(id), ...throughBases, ...this.surface('to', id)];
  }

  isHandler(id: NodeId): boolean {
    return this.surface('to', id).some(({ kind }) => kind === 'handles');
  }

  allNodes(): GraphNode[] {
    const code = this.index.files().flatMap(({ key, repo, path }): GraphNode[] => {
      return [{ id: key, kind: 'file', name: path, repo, path, line: 1 }, ...this.index.symbolsIn(key).map(symbolNode)];
    });
    return [...code, ...this.routesAndTables()];
  }

  allEdges(): Edge[] {
    const linked = this.index
      .files()
      .flatMap(({ key }) => this.index.edgesIn(key).filter(({ kind }) => kind !== 'uses'));
    return [...linked.flatMap((edge) => [edge, ...this.hierarchy.dispatched(edge)]), ...this.index.surface().edges];
  }

  private routesAndTables(): GraphNode[] {
    const { routes, tables } = this.index.surface();
    return [...routes.map(routeNode), ...tables.map(tableNode)];
  }

  private surface(end: 'from' | 'to', id: NodeId): Edge[] {
    if (!this.surfaceEdges) {
      this.surfaceEdges = { from: new Map(), to: new Map() };
      for (const edge of this.index.surface().edges) {
        for (const side of ['from', 'to'] as const) {
          const edges = this.surfaceEdges[side].get(edge[side]);
          if (edges) edges.push(edge);
          else this.surfaceEdges[side].set(edge[side], [edge]);
        }
      }
    }
    return this.surfaceEdges[end].get(id) ?? [];
  }
}
