import * as z from 'zod';
import { blindSpotsOfUsers } from '../../coverage/answer-spots';
import { completenessOf } from '../../coverage/blind-spot';
import { CHANGE_KINDS, changePath as editsFor } from '../../graph/questions/change-path';
import { readProjectFile } from '../../project/read-file';
import { escapeMarkdown, inlineCode } from '../../text/markdown';
import { defineOperation } from '../operation';
import { renderBlindSpots } from './answers/blind-spots';
import { pageNote, pageOf, pagingFields, placeWriter } from './answers/lists';
import { askAbout, targetField, unresolvedAbout } from './answers/targets';

export const changePath = defineOperation({
  description: 'List the edits that a change needs, in order.',
  input: z.object({
    target: targetField,
    kind: z.enum(CHANGE_KINDS).default('logic').describe('What kind of change it is.'),
    ...pagingFields,
  }),
  command: { positionals: ['target'], example: 'ai-context change-path Cart.total --kind rename' },
  async run(session, { target: written, kind, ...paging }, call) {
    const { graph, text, target, nodes, name } = await askAbout(session, written, call);
    const edits = editsFor(graph, target, kind, (repo, path) => readProjectFile(session.project, repo, path));
    const steps = edits.map((edit, at) => ({ step: at + 1, ...edit }));
    const completeness = completenessOf(blindSpotsOfUsers(text, graph, nodes));
    return { target: name, kind, ...pageOf(steps, paging), unresolved: unresolvedAbout(graph, nodes), ...completeness };
  },
  render(answer) {
    const place = placeWriter(answer.items);
    return [
      `Edits for a ${answer.kind} change of ${inlineCode(answer.target)}:`,
      ...answer.items.map(
        (it) =>
          `${it.step}. ${place(it)} ${escapeMarkdown(it.action)}${it.certainty === 'inferred' ? ' (inferred)' : ''}`,
      ),
      ...pageNote(answer),
      ...renderBlindSpots(answer),
    ].join('\n');
  },
});
