import type { CodeGraph } from '../graph/questions/code-graph';
import { withNested } from '../graph/questions/containment';
import type { FlowPaths } from '../graph/questions/flow-paths';
import { accessOf } from '../model/edge-kinds';
import type { Edge, SymbolNode } from '../model/graph';
import { type NodeId, splitSymbolId } from '../model/ids';
import { remembered } from '../model/list-map';

const CHANGING_ROUTE = /^(POST|PUT|PATCH|DELETE|ANY) /;

/** What a trace finds below its targets, and whether other code would add to that. */
export class Reach {
  readonly below: ReadonlySet<NodeId>;
  readonly writes: boolean;
  /** It lacks what one expects of it: any table at all, or the write of a route that is there to change something. */
  readonly isSuspect: boolean;
  private readonly found: ReadonlySet<string>;
  private symbolsBelow: readonly SymbolNode[] | undefined;
  private readonly leadingToMore = new Map<boolean, ReadonlySet<NodeId>>();

  constructor(
    private readonly graph: CodeGraph,
    private readonly flow: FlowPaths,
    targets: readonly NodeId[],
  ) {
    this.below = new Set(flow.nodesAround(targets, 'down'));
    const accesses = [...this.below].flatMap((id) => graph.outgoing(id).filter(accessOf));
    const changes = targets.some((id) => CHANGING_ROUTE.test(graph.node(id)?.name ?? ''));
    this.found = new Set(accesses.map(accessKey));
    this.writes = accesses.some((edge) => accessOf(edge) === 'write');
    this.isSuspect = changes ? !this.writes : accesses.length === 0;
  }

  /** The symbols among what is below. */
  get code(): readonly SymbolNode[] {
    return (this.symbolsBelow ??= [...this.below].flatMap((id) => this.graph.index.symbol(id) ?? []));
  }

  /** Whether running this code would read or write a table in a way that the trace lacks. */
  wouldGrowBy(id: NodeId, { byWrite = false } = {}): boolean {
    const leading = remembered(this.leadingToMore, byWrite, () => {
      const counts = (edge: Edge): boolean => (byWrite ? accessOf(edge) === 'write' : accessOf(edge) !== undefined);
      const others = this.graph.index.surface().edges.filter((it) => counts(it) && !this.found.has(accessKey(it)));
      const users = [...new Set(others.map(({ from }) => from))];
      return new Set(this.flow.nodesAround(users, 'up'));
    });
    return leading.has(id);
  }

  /** All that running this code may run. */
  codeBelow(id: NodeId): NodeId[] {
    return this.flow.nodesAround([id], 'down');
  }

  /** Whether the trace would grow by any member of a module, an object, or a class with its bases and subclasses. */
  wouldGrowByMembersOf(holder: NodeId): boolean {
    const { graph } = this;
    const isFile = splitSymbolId(holder) === undefined;
    const holders = isFile ? graph.index.symbolsIn(holder).map(({ id }) => id) : graph.hierarchy.familyOf(holder);
    const members = withNested(graph, holders);
    // A module may only import its functions, and so name code that stands elsewhere.
    const passesOn = isFile && graph.index.importsOf(holder).length > 0;
    return passesOn || members.some((id) => this.wouldGrowBy(id));
  }
}

function accessKey(edge: Edge): string {
  return `${accessOf(edge)} ${edge.to}`;
}
