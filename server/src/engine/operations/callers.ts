import * as z from 'zod';
import { callersOf } from '../../graph/questions/uses';
import { inlineCode } from '../../text/markdown';
import { pageNote, pageOf, pagingFields } from '../lists';
import { defineOperation } from '../operation';
import { askAbout, renderUnresolved, targetField, unresolvedAbout } from '../targets';
import { renderUses } from '../use-lists';

export const callers = defineOperation({
  description: "List what calls a symbol, the client calls that reach a route, or a table's readers and writers.",
  input: z.object({ target: targetField, ...pagingFields }),
  command: { positionals: ['target'], example: 'ai-context callers src/cart.ts#Cart.total' },
  async run(engine, { target, ...paging }, call) {
    const { graph, nodes, name } = await askAbout(engine, target, call);
    return { target: name, ...pageOf(callersOf(graph, nodes), paging), unresolved: unresolvedAbout(graph, nodes) };
  },
  render: (answer) =>
    [
      answer.total ? `Callers of ${inlineCode(answer.target)}:` : `No known caller of ${inlineCode(answer.target)}.`,
      ...renderUses(answer.items),
      ...pageNote(answer),
      ...renderUnresolved(answer.unresolved),
    ].join('\n'),
});
