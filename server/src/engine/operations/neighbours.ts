import * as z from 'zod';
import type { CodeGraph } from '../../graph/questions/code-graph';
import { type GraphNode } from '../../graph/questions/code-graph';
import { callersOf, sortedUses, type Use, useOf } from '../../graph/questions/uses';
import { flowOf } from '../../model/edge-kinds';
import type { Location, NodeId } from '../../model/ids';
import { addToList } from '../../model/list-map';
import { inlineCode } from '../../text/markdown';
import { defineOperation } from '../operation';
import { askAbout, targetField } from './answers/targets';

/** A node beside another, and the places that link the two. */
export interface Neighbour extends Location {
  id: NodeId;
  name: string;
  kind: GraphNode['kind'];
  /** The entry that the link passes through. */
  through?: string;
  /** It is a request, a send or a query, which no compiler knows of. */
  crossesLayers: boolean;
  isInferred: boolean;
  sites: Location[];
}

export const neighbours = defineOperation({
  description: 'What leads to a target, or what it leads to, with the requests, sends and queries among that.',
  input: z.object({ target: targetField, direction: z.enum(['in', 'out']).describe('Its callers, or its callees.') }),
  async run(session, { target, direction }, call): Promise<{ items: Neighbour[] }> {
    const { graph, nodes } = await askAbout(session, target, call);
    const uses: (Use & { through?: string })[] = direction === 'in' ? usersOf(graph, nodes) : calleesOf(graph, nodes);
    const groups = new Map<NodeId, typeof uses>();
    for (const use of uses) addToList(groups, use.id, use);
    const items = Array.from(groups.values(), (sites): Neighbour => {
      const { id, name, kind, through, via, ...first } = sites[0]!;
      const { repo, path, line } = graph.node(id) ?? first;
      const crossesLayers =
        through !== undefined || !['calls', 'references', 'uses', 'inherits', 'imports'].includes(via);
      const isInferred = sites.every(({ certainty }) => certainty === 'inferred');
      return { id, name, kind, through, crossesLayers, isInferred, repo, path, line, sites };
    });
    return { items };
  },
  render: ({ items }) => items.map(({ name }) => `- ${inlineCode(name)}`).join('\n'),
});

/** Where a handler is passed to its router, nothing calls it. */
function usersOf(graph: CodeGraph, nodes: readonly NodeId[]): (Use & { through?: string })[] {
  const isHandler = nodes.some((id) => graph.isHandler(id));
  return callersOf(graph, nodes).flatMap((use) => (isHandler && use.via === 'references' ? [] : pastEntry(graph, use)));
}

/** A handler's callers are those of its entry. */
function pastEntry(graph: CodeGraph, use: Use): (Use & { through?: string })[] {
  const senders = flowOf({ kind: use.via }) === 'enters' ? callersOf(graph, [use.id]) : [];
  return senders.length > 0 ? senders.map((it) => ({ ...it, through: use.name })) : [use];
}

function calleesOf(graph: CodeGraph, nodes: readonly NodeId[]): Use[] {
  const edges = nodes
    .flatMap((id) => graph.outgoing(id))
    .filter((edge) => flowOf(edge) !== undefined && edge.kind !== 'contains');
  return sortedUses(edges.map((edge) => useOf(graph, edge, 'to')));
}
