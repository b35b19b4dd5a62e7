import * as z from 'zod';
import { callersOf } from '../../graph/questions/uses';
import { inlineCode } from '../../text/markdown';
import { pageNote, pageOf, pagingFields } from './answers/lists';
import { defineOperation } from '../operation';
import { askAbout, nothingFound, renderUnresolved, targetField, unresolvedAbout } from './answers/targets';
import { renderUses } from './answers/uses';

export const callers = defineOperation({
  description: "List what calls a symbol, what requests a route or sends a job, or a table's readers and writers.",
  input: z.object({ target: targetField, ...pagingFields }),
  command: { positionals: ['target'], example: 'ai-context callers src/cart.ts#Cart.total' },
  async run(session, { target, ...paging }, call) {
    const { graph, nodes, name } = await askAbout(session, target, call);
    return { target: name, ...pageOf(callersOf(graph, nodes), paging), unresolved: unresolvedAbout(graph, nodes) };
  },
  render: (answer) =>
    [
      answer.total
        ? `Callers of ${inlineCode(answer.target)}:`
        : nothingFound(
            answer.unresolved,
            inlineCode(answer.target),
            `No known caller of ${inlineCode(answer.target)}.`,
          ),
      ...renderUses(answer.items),
      ...pageNote(answer),
      ...renderUnresolved(answer.unresolved),
    ].join('\n'),
});
