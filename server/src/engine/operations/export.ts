import * as z from 'zod';
import { CodeGraph } from '../../graph/questions/code-graph';
import { defineOperation, runOperation } from '../operation';
import { precise as typeCheck } from './indexing/precise';
import { preciseField } from './indexing/report';

export const exportGraph = defineOperation({
  description: 'Print the whole graph as JSON Lines: nodes, then edges, in a fixed order.',
  input: z.object({ precise: preciseField }),
  command: { example: 'ai-context export > graph.jsonl' },
  async run(session, { precise }, call) {
    if (precise) await runOperation(typeCheck, session, {}, call);
    const index = await session.index(call);
    const graph = new CodeGraph(precise ? index : index.withoutChecked());
    const nodes = graph
      .allNodes()
      .map(({ id, kind, name, repo, path, line }) => ({ type: 'node' as const, id, kind, name, repo, path, line }));
    const edges = graph.allEdges().map(({ kind, from, to, repo, path, line, certainty }) => ({
      type: 'edge' as const,
      kind,
      from,
      to,
      repo,
      path,
      line,
      certainty,
    }));
    return { items: [...nodes, ...edges] };
  },
  render: ({ items }) => items.map((item) => JSON.stringify(item)).join('\n'),
});
