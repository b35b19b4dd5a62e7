import { accessOf, EDGE_KINDS, flowOf, leavesEntry } from '../../model/edge-kinds';
import type { SymbolKind } from '../../model/facts';
import type { Edge } from '../../model/graph';
import { type Location, type NodeId, splitSymbolId } from '../../model/ids';
import { type NodeTraits, SURFACE_KINDS, type SurfaceKind, traitsOf } from '../../model/node-kinds';
import type { ProjectIndex } from '../../model/project-index';
import { Hierarchy } from './hierarchy';
import { Namesakes } from './namesakes';

export interface GraphNode extends Location {
  id: NodeId;
  kind: SymbolKind | 'file' | SurfaceKind;
  /** A symbol's is unqualified; a route's is `GET /api/users/{id}`. */
  name: string;
}

function plainNode({ id, kind, name, repo, path, line }: GraphNode): GraphNode {
  return { id, kind, name, repo, path, line };
}

/** The whole graph: the linker's edges, those of the surface, and calls that reach an override. */
export class CodeGraph {
  readonly hierarchy: Hierarchy;
  readonly namesakes = new Namesakes(this);
  private surfaceNodes: Map<NodeId, GraphNode> | undefined;
  private surfaceEdges: Record<'from' | 'to', Map<NodeId, Edge[]>> | undefined;

  /** With `column`, a table's readers and writers are only those that may touch it. */
  constructor(
    readonly index: ProjectIndex,
    readonly column?: string,
  ) {
    this.hierarchy = new Hierarchy(index);
  }

  node(id: NodeId): GraphNode | undefined {
    const symbol = this.index.symbol(id);
    if (symbol) return plainNode(symbol);
    const file = splitSymbolId(id) ? undefined : this.index.file(id);
    if (file) return { id, kind: 'file', name: file.path, repo: file.repo, path: file.path, line: 1 };
    return (this.surfaceNodes ??= new Map(this.nodesOfKinds(SURFACE_KINDS).map((node) => [node.id, node]))).get(id);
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
    return [...this.index.edgesTo(id), ...throughBases, ...this.surface('to', id).flatMap((it) => this.narrowed(it))];
  }

  /** Code that only takes whole rows may or may not use the column. */
  private narrowed(edge: Edge): Edge[] {
    if (!this.takesWholeRows(edge)) return [edge];
    return edge.isPartial ? [] : [{ ...edge, certainty: 'inferred' }];
  }

  /** Whether an access only has the column that is asked about among all the others. */
  takesWholeRows(edge: Edge): boolean {
    return this.column !== undefined && accessOf(edge) !== undefined && !edge.columns?.includes(this.column);
  }

  /** Undefined for a file or a symbol. */
  traitsOf(id: NodeId): NodeTraits | undefined {
    return traitsOf(this.node(id)?.kind);
  }

  /** The edges from the entries that a symbol handles. */
  entering(id: NodeId): Edge[] {
    return this.surface('to', id).filter((edge) => flowOf(edge) === 'enters');
  }

  isHandler(id: NodeId): boolean {
    return this.entering(id).length > 0;
  }

  /** Naming a handler does not run it, unless another handler does so to pass its work on. */
  onlyRegisters({ kind, from, to }: Edge): boolean {
    return kind === 'references' && this.isHandler(to) && !this.isHandler(from);
  }

  /** It is a handler, or a route's own middleware. */
  isRunByEntry(id: NodeId): boolean {
    return this.surface('to', id).some(leavesEntry);
  }

  allNodes(): GraphNode[] {
    const code = this.index.files().flatMap(({ key, repo, path }): GraphNode[] => {
      return [{ id: key, kind: 'file', name: path, repo, path, line: 1 }, ...this.index.symbolsIn(key).map(plainNode)];
    });
    return [...code, ...this.nodesOfKinds(SURFACE_KINDS)];
  }

  allEdges(): Edge[] {
    const linked = this.index
      .files()
      .flatMap(({ key }) => this.index.edgesIn(key).filter(({ kind }) => !EDGE_KINDS[kind].isInternal));
    return [...linked.flatMap((edge) => [edge, ...this.hierarchy.dispatched(edge)]), ...this.index.surface().edges];
  }

  private nodesOfKinds(kinds: readonly SurfaceKind[]): GraphNode[] {
    const { nodes } = this.index.surface();
    return kinds.flatMap((kind) => nodes[kind].map(plainNode));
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
