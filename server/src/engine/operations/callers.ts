import * as z from 'zod';
import { blindSpotsOfUsers } from '../../coverage/answer-spots';
import { completenessOf } from '../../coverage/blind-spot';
import { callersOf } from '../../graph/questions/uses';
import { inlineCode } from '../../text/markdown';
import { defineOperation } from '../operation';
import { nothingFound, renderBlindSpots } from './answers/blind-spots';
import { pageNote, pageOf, pagingFields } from './answers/lists';
import { askAbout, targetField, unresolvedAbout } from './answers/targets';
import { renderUses } from './answers/uses';

export const callers = defineOperation({
  description: "List what calls a symbol, what requests a route or sends a job, or a table's readers and writers.",
  input: z.object({ target: targetField, ...pagingFields }),
  command: { positionals: ['target'], example: 'ai-context callers src/cart.ts#Cart.total' },
  async run(session, { target, ...paging }, call) {
    const { graph, text, nodes, name } = await askAbout(session, target, call);
    const completeness = completenessOf(blindSpotsOfUsers(text, graph, nodes));
    return {
      target: name,
      ...pageOf(callersOf(graph, nodes), paging),
      unresolved: unresolvedAbout(graph, nodes),
      ...completeness,
    };
  },
  render: (answer) =>
    [
      answer.total
        ? `Callers of ${inlineCode(answer.target)}:`
        : nothingFound(answer, inlineCode(answer.target), `No known caller of ${inlineCode(answer.target)}.`),
      ...renderUses(answer.items),
      ...pageNote(answer),
      ...renderBlindSpots(answer),
    ].join('\n'),
});
