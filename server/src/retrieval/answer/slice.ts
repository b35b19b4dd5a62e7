import type { CodeGraph } from '../../graph/questions/code-graph';
import { edgeFromParent, edgesToChildren } from '../../graph/questions/containment';
import { labelOf } from '../../graph/questions/uses';
import { accessOf, flowOf } from '../../model/edge-kinds';
import type { Certainty, Edge } from '../../model/graph';
import { fileKey, type FileKey, type Location, type NodeId } from '../../model/ids';
import { isSurfaceKind, traitsOf } from '../../model/node-kinds';
import { searchNameOf } from '../../text/search-fields';
import type { SliceLink } from './answer';

/** For each step of depth. */
const HOPS = 2;
const NODES_VISITED = 8;
/** A handler's tables lie behind its checks and helpers, so the way down from one is followed further. */
const NODES_BELOW_A_HANDLER = 24;
const LINKS_OF_A_KIND = 2;
/** What this many files use has no callers in particular, and is costly to follow. */
const HUB_USERS = 10;

interface Reached {
  edge: Edge;
  certainty: Certainty;
  hops: number;
}

/** What goes with some nodes of a file, nearest first: a bounded look along the graph, where `trace` is complete. */
export function sliceOf(graph: CodeGraph, file: FileKey, nodes: readonly NodeId[], depth: number): SliceLink[] {
  const links = new Map<string, SliceLink>();
  const add = (
    kind: SliceLink['kind'],
    id: NodeId,
    certainty: Certainty,
    at?: Location,
    access?: SliceLink['access'],
  ): void => {
    const node = graph.node(id);
    const identity = `${kind} ${id}`;
    const room = LINKS_OF_A_KIND * depth * (access ? 2 : 1);
    if (!node || links.has(identity) || [...links.values()].filter((it) => it.kind === kind).length >= room) return;
    const { repo, path, line } = at ?? node;
    const name = labelOf(graph, id);
    links.set(identity, { kind, name, repo, path, line, certainty, access });
  };

  const addSurfaceNode = (id: NodeId, certainty: Certainty, access?: SliceLink['access']): void => {
    const kind = graph.node(id)?.kind;
    if (isSurfaceKind(kind)) add(kind, id, certainty, undefined, access);
  };

  const isTest = ({ repo, path }: Location): boolean => graph.index.file(fileKey(repo, path))?.role === 'test';
  const above = walk(graph, nodes, 'from', depth, (edge) => !isTest(edge));
  for (const { edge, certainty, hops } of above) {
    const isElsewhere = fileKey(edge.repo, edge.path) !== file;
    if (flowOf(edge) === 'sends') add('request', edge.from, certainty, edge);
    else if (flowOf(edge) === 'enters') {
      addSurfaceNode(edge.from, certainty);
      if (hops > 1 && !edge.to.startsWith(`${file}#`) && graph.node(edge.to)?.kind !== 'handler')
        add('handler', edge.to, certainty);
    } else if (hops === 1 && isElsewhere && flowOf(edge) !== 'precedes' && !graph.isHandler(edge.to))
      add('caller', edge.from, certainty, edge);
  }
  const below = walk(graph, nodes, 'to', depth, () => true);
  for (const { edge, certainty } of below) {
    if (flowOf(edge) === 'sends') addSurfaceNode(edge.to, certainty);
    if (accessOf(edge) === 'write') addSurfaceNode(edge.to, certainty, 'write');
  }
  for (const { edge, certainty } of below) if (accessOf(edge) === 'read') addSurfaceNode(edge.to, certainty, 'read');
  for (const [test, certainty] of testsOf(graph, file, nodes)) add('test', test, certainty);

  const all = [...links.values()];
  const handlers = all.filter(({ kind }) => kind === 'handler');
  const isAtEntry = ({ path, line }: SliceLink): boolean =>
    all.some((it) => traitsOf(it.kind)?.role === 'entry' && it.path === path && it.line === line);
  return all.filter((link) => {
    if (link.kind === 'handler') return !isAtEntry(link);
    return link.kind !== 'caller' || !handlers.some(({ name }) => name === link.name);
  });
}

function walk(
  graph: CodeGraph,
  starts: readonly NodeId[],
  end: 'from' | 'to',
  depth: number,
  accepts: (edge: Edge) => boolean,
): Reached[] {
  const isHub = (id: NodeId): boolean => graph.index.filesUsing(id).length > HUB_USERS;
  const visits = new Map(starts.map((id) => [id, { certainty: 'static' as Certainty, hops: 0 }]));
  const reached: Reached[] = [];
  const room = end === 'to' && starts.some((id) => graph.isHandler(id)) ? NODES_BELOW_A_HANDLER : NODES_VISITED;
  let visited = 0;
  for (const [id, visit] of visits) {
    const isEntry = isSurfaceKind(id.slice(0, id.indexOf(':')));
    if (!isEntry && (visit.hops > HOPS * depth || ++visited > room * depth)) continue;
    if (isHub(id) && (end === 'from' || visit.hops > 0)) continue;
    const edges =
      end === 'from'
        ? [...graph.incoming(id), ...edgeFromParent(graph, id)]
        : [...graph.outgoing(id), ...edgesToChildren(graph, id)];
    for (const edge of edges) {
      if (edge.kind === 'imports' || !accepts(edge)) continue;
      const next = { certainty: visit.certainty === 'static' ? edge.certainty : visit.certainty, hops: visit.hops + 1 };
      reached.push({ edge, ...next });
      const leadsOn = flowOf(edge) === 'runs' ? !graph.onlyRegisters(edge) : flowOf(edge) === 'enters';
      if (leadsOn && !visits.has(edge[end])) visits.set(edge[end], next);
    }
  }
  return reached;
}

/** Tests that use the nodes or import the file, and, as a guess, one that is named after it and lies beside it. */
function testsOf({ index }: CodeGraph, file: FileKey, nodes: readonly NodeId[]): [FileKey, Certainty][] {
  const isTest = (key: FileKey): boolean => key !== file && index.file(key)?.role === 'test';
  const stem = file.replace(/\.[^./]+$/, '');
  const beside = [`${stem}.test`, `${stem}.spec`].map((name) => name + file.slice(stem.length)).filter(isTest);
  const users = [...new Set([...nodes, file].flatMap((id) => index.filesUsing(id)))].filter(isTest);
  const name = searchNameOf(index.file(file)?.path ?? '');
  const namesakes = users.filter((key) => key.slice(key.lastIndexOf('/') + 1).includes(name));
  const tests = [...beside, ...(namesakes.length || users.length > HUB_USERS ? namesakes : users)];
  return tests.map((key) => [key, users.includes(key) ? 'static' : 'inferred']);
}
