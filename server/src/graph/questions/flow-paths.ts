import { accessOf, flowOf, leavesEntry } from '../../model/edge-kinds';
import { type Edge, isWithin } from '../../model/graph';
import { fileKey, type NodeId } from '../../model/ids';
import { remembered } from '../../model/list-map';
import type { CodeGraph } from './code-graph';
import { edgeFromParent, edgesToChildren } from './containment';

export type Path = Edge[];

/** A node, and how to make the path to it. */
type Step = [NodeId, () => Path];

/** How many servers in a row a path may pass. Each one multiplies the paths. */
export const MAX_SERVERS = 4;

/** Finds the paths along which work flows through a node: from what sends to an entry, down to a resource. */
export class FlowPaths {
  /** By the servers passed before the entry, since fewer may then follow. */
  private readonly belowEntry = new Map<string, Path[]>();
  private readonly entered = new Set<NodeId>();
  private readonly serversPassed: NodeId[] = [];
  private readonly pastLastServer: Edge[] = [];
  private readonly edges = { into: new Map<NodeId, Edge[]>(), outOf: new Map<NodeId, Edge[]>() };
  private readonly aboveNode = new Map<NodeId, NodeId[]>();

  /** With `guesses`, paths also lead through the calls whose targets are only told by their names. */
  constructor(
    private readonly graph: CodeGraph,
    private readonly options: { guesses?: boolean } = {},
  ) {}

  through(id: NodeId): Path[] {
    const role = this.graph.traitsOf(id)?.role;
    if (role === 'resource') return (['write', 'read'] as const).flatMap((access) => this.into(id, access));
    const above = this.fromOrigins([[id, []]]);
    const below = role === 'entry' ? this.fromEntry(id, true) : this.down(id, true);
    const fromServer = above.filter(([first]) => !first || !this.graph.traitsOf(first.from)?.isClient);
    const headsOf = (tail: Path): Path[] =>
      tail.some((edge) => flowOf(edge) === 'sends' && !this.isRelayed(edge)) ? fromServer : above;
    return orEmpty(below).flatMap((tail) => orEmpty(headsOf(tail)).map((head) => [...head, ...tail]));
  }

  /** The requests that `through` has left out for the number of servers before them, where no other path leads on. */
  unfollowedRequests(): Edge[] {
    return this.pastLastServer.filter(({ to }) => !this.entered.has(to));
  }

  /** The starts, and all that control comes from or passes to. */
  nodesAround(starts: readonly NodeId[], direction: 'up' | 'down'): NodeId[] {
    const reached = new Set(
      this.search(
        starts.map((id) => [id, []]),
        direction,
      ).map(([id]) => id),
    );
    for (const id of direction === 'down' ? reached : []) {
      const requested = this.graph
        .outgoing(id)
        .filter((edge) => flowOf(edge) === 'sends' && !reached.has(edge.to) && !this.graph.traitsOf(edge.to)?.isClient);
      for (const [next] of this.search(
        requested.map(({ to }) => [to, []]),
        direction,
      ))
        reached.add(next);
    }
    return [...reached];
  }

  private into(resource: NodeId, access: 'read' | 'write'): Path[] {
    const accesses = this.graph.incoming(resource).filter((edge) => accessOf(edge) === access);
    const starts = accesses.flatMap((edge): [NodeId, Path][] => [
      [edge.from, [edge]],
      ...this.selectiveRoutes(edge).map((route): [NodeId, Path] => [route.from, [route, edge]]),
    ]);
    const fromEntries = this.fromOrigins(starts);
    // Scripts reach it too, although no entry leads to them.
    const others = accesses.filter(({ from }) => this.entriesAbove(from).length === 0);
    return [...fromEntries, ...others.map((edge) => [edge])];
  }

  /** The paths that lead to the starts, each from a send to an entry, or from the entry where nothing sends to it. */
  private fromOrigins(starts: [NodeId, Path][]): Path[] {
    return this.search(starts, 'up').flatMap(([id, path]) => {
      const traits = this.graph.traitsOf(id);
      if (traits?.role !== 'entry') return [];
      // A job that sends itself again is no reason to begin there.
      const isOnPath = ({ from }: Edge): boolean => traits.relays === true && path.some(({ to }) => to === from);
      const sends = this.graph
        .incoming(id)
        .filter((edge) => flowOf(edge) === 'sends' && !isOnPath(edge) && !this.isInTest(edge));
      if (sends.length === 0) return [path];
      const isOrigin = ({ from }: Edge): boolean =>
        !traits.relays || this.entriesAbove(from).every((it) => it === id || this.entriesAbove(it).includes(id));
      return sends.filter(isOrigin).map((send) => [send, ...path]);
    });
  }

  private entriesAbove(id: NodeId): NodeId[] {
    return remembered(this.aboveNode, id, () =>
      this.search([[id, []]], 'up').flatMap(([node, [first]]) => (first && leavesEntry(first) ? node : [])),
    );
  }

  /** A screen's own requests count where it is asked about, and not where a link only leads to it. */
  private fromEntry(entry: NodeId, crossesRequests = !this.graph.traitsOf(entry)?.isClient): Path[] {
    const { graph, serversPassed } = this;
    // A server may call itself, or another that calls back.
    if (serversPassed.includes(entry)) return [];
    this.entered.add(entry);
    return remembered(this.belowEntry, `${serversPassed.length} ${entry}`, () => {
      serversPassed.push(entry);
      const paths = this.down(entry, crossesRequests);
      serversPassed.pop();
      if (paths.length > 0) return paths;
      return graph.outgoing(entry).flatMap((edge) => (flowOf(edge) === 'enters' ? [[edge]] : []));
    });
  }

  /** To each resource, and with `crossesRequests` also through the entries that do not relay. */
  private down(start: NodeId, crossesRequests: boolean): Path[] {
    const paths = new Map<string, Path[]>();
    const reached = this.search([[start, []]], 'down');
    // A server's redirect to a screen is no part of its work.
    const isOnServer = this.graph.traitsOf(start)?.role === 'entry';
    for (const [id, path] of reached) {
      for (const edge of this.graph.outgoing(id).filter((it) => follows(path.at(-1), it))) {
        if (accessOf(edge) && !paths.has(edge.kind + edge.to)) paths.set(edge.kind + edge.to, [[...path, edge]]);
        if (!crossesRequests || flowOf(edge) !== 'sends' || this.isRelayed(edge)) continue;
        if (isOnServer && this.graph.traitsOf(edge.to)?.isClient) continue;
        if (this.serversPassed.length === MAX_SERVERS) {
          this.pastLastServer.push(edge);
          continue;
        }
        const all = this.fromEntry(edge.to);
        const tails = orEmpty(isOnServer ? shortestToEachEnd(all) : all);
        paths.set(
          `${id} ${edge.line} ${edge.to}`,
          tails.map((tail) => [...path, edge, ...tail]),
        );
      }
    }
    if (paths.size > 0) return [...paths.values()].flat();
    // With no resource to end at, a chain still shows where its work is handed on.
    return reached.flatMap(([, path]) => (path.slice(-2, -1).some((edge) => this.isRelayed(edge)) ? [path] : []));
  }

  /** Every node that control passes to or comes from, breadth first, each with its path. */
  private search(starts: [NodeId, Path][], direction: 'up' | 'down'): [NodeId, Path][] {
    const paths = new Map(starts.toReversed());
    for (const [id, path] of paths) {
      const longer =
        direction === 'up'
          ? this.edgesInto(id).flatMap((edge) => this.leadingTo(edge, path))
          : this.edgesOutOf(id).flatMap((edge) => this.leadingOn(path, edge));
      for (const [next, way] of longer) if (!paths.has(next)) paths.set(next, way());
    }
    return [...paths];
  }

  private edgesInto(id: NodeId): Edge[] {
    const { graph, options } = this;
    return remembered(this.edges.into, id, () => {
      const guessed = options.guesses ? graph.namesakes.edgesTo(id) : [];
      return [...graph.incoming(id), ...edgeFromParent(graph, id), ...guessed].filter((it) => this.passesControl(it));
    });
  }

  private edgesOutOf(id: NodeId): Edge[] {
    const { graph, options } = this;
    return remembered(this.edges.outOf, id, () => {
      const guessed = options.guesses ? graph.namesakes.edgesFrom(id) : [];
      return [...graph.outgoing(id), ...edgesToChildren(graph, id), ...guessed].filter((it) => this.passesControl(it));
    });
  }

  private leadingOn(path: Path, edge: Edge): Step[] {
    return follows(path.at(-1), edge) ? [[edge.to, () => [...path, edge]]] : [];
  }

  private leadingTo(edge: Edge, path: Path): Step[] {
    if (!follows(edge, path[0])) return [];
    const routes = this.selectiveRoutes(edge).map((route): Step => [route.from, () => [route, edge, ...path]]);
    return [[edge.from, () => [edge, ...path]], ...routes];
  }

  /** The routes that run `edge` but skip other lines of its handler. A search visits that handler by one line alone. */
  private selectiveRoutes(edge: Edge): Edge[] {
    return this.graph.entering(edge.from).filter((route) => route.skips && follows(route, edge));
  }

  private passesControl(edge: Edge): boolean {
    const flow = flowOf(edge);
    if (flow !== 'runs' && !leavesEntry(edge) && !this.isRelayed(edge)) return false;
    return !this.graph.onlyRegisters(edge) && !this.isInTest(edge);
  }

  private isInTest({ repo, path }: Edge): boolean {
    return this.graph.index.file(fileKey(repo, path))?.role === 'test';
  }

  private isRelayed(edge: Edge): boolean {
    return flowOf(edge) === 'sends' && this.graph.traitsOf(edge.to)?.relays === true;
  }
}

/** False where a route's method does not reach that line of its handler. */
function follows(edge: Edge | undefined, next: Edge | undefined): boolean {
  return !next || !isWithin(edge?.skips, next.line);
}

function shortestToEachEnd(paths: Path[]): Path[] {
  const longestFirst = paths.toSorted((a, b) => b.length - a.length);
  return [...new Map(longestFirst.map((path) => [`${path.at(-1)?.kind} ${path.at(-1)?.to}`, path])).values()];
}

function orEmpty(paths: Path[]): Path[] {
  return paths.length > 0 ? paths : [[]];
}
