import * as z from 'zod';
import { CHANGE_KINDS, changePath as editsFor } from '../../graph/questions/change-path';
import { readProjectFile } from '../../project/read-file';
import { escapeMarkdown, inlineCode } from '../../text/markdown';
import { pageNote, pageOf, pagingFields, placeWriter } from './answers/lists';
import { defineOperation } from '../operation';
import { askAbout, renderUnresolved, targetField, unresolvedAbout } from './answers/targets';

export const changePath = defineOperation({
  description: 'List the edits that a change needs, in order.',
  input: z.object({
    target: targetField,
    kind: z.enum(CHANGE_KINDS).default('logic').describe('What kind of change it is.'),
    ...pagingFields,
  }),
  command: { positionals: ['target'], example: 'ai-context change-path Cart.total --kind rename' },
  async run(session, { target: text, kind, ...paging }, call) {
    const { graph, target, nodes, name } = await askAbout(session, text, call);
    const edits = editsFor(graph, target, kind, (repo, path) => readProjectFile(session.project, repo, path));
    const steps = edits.map((edit, at) => ({ step: at + 1, ...edit }));
    return { target: name, kind, ...pageOf(steps, paging), unresolved: unresolvedAbout(graph, nodes) };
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
      ...renderUnresolved(answer.unresolved),
    ].join('\n');
  },
});
