import * as z from 'zod';
import { CodeGraph } from '../../graph/questions/code-graph';
import { preciseField } from '../index-report';
import { defineOperation } from '../operation';

export const exportGraph = defineOperation({
  description: 'Print the whole graph as JSON Lines: nodes, then edges, in a fixed order.',
  input: z.object({ precise: preciseField }),
  command: { example: 'ai-context export > graph.jsonl' },
  async run(engine, { precise }, call) {
    if (precise) await engine.run('precise', {}, call);
    const index = await engine.index(call);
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
