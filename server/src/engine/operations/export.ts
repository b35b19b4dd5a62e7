import * as z from 'zod';
import { CodeGraph } from '../../graph/questions/code-graph';
import { defineOperation } from '../operation';

export const exportGraph = defineOperation({
  description: 'Print the whole graph as JSON Lines: nodes, then edges, in a fixed order.',
  input: z.object({}),
  command: { example: 'ai-context export > graph.jsonl' },
  async run(engine, _input, call) {
    const graph = new CodeGraph((await engine.index(call)).withoutChecked());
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
