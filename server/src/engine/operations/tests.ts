import * as z from 'zod';
import { blindSpotsOfUsers } from '../../coverage/answer-spots';
import { blindSpotsOfEnds } from '../../coverage/unseen-callers';
import { completenessOf } from '../../coverage/blind-spot';
import { languageSpots } from '../../coverage/unread-files';
import { keyOf } from '../../model/ids';
import { commandsFor } from '../../review/tests/commands';
import { selectTests } from '../../review/tests/select';
import { codeBlock, escapeMarkdown } from '../../text/markdown';
import { count } from '../../text/plural';
import { defineOperation } from '../operation';
import { renderBlindSpots } from './answers/blind-spots';
import { pageNote, pageOf, pagingFields, placeWriter } from './answers/lists';
import { subjectFields, subjectOf } from './answers/subject';

export const tests = defineOperation({
  description: 'List the test files to run for a target or a change, surest first, with the command that runs them.',
  input: z.object({ ...subjectFields, ...pagingFields }),
  command: { positionals: ['target'], example: 'ai-context tests --diff main' },
  async run(session, { target, diff, ...paging }, call) {
    const { graph, text, name, nodes, comparison } = await subjectOf(session, 'tests', { target, diff }, call);
    const { items, runAll, reached } = selectTests(text, graph, nodes, comparison);
    const page = pageOf(items, paging);
    const changed = comparison?.files.flatMap((file) => text.index.file(keyOf(file)) ?? []) ?? [];
    // Unsettled requests and queries lie in the application's own code, and hide no test.
    const unseen = blindSpotsOfUsers(text, graph, nodes, reached).filter(
      ({ kind }) => kind !== 'request' && kind !== 'query',
    );
    const completeness = completenessOf([
      ...languageSpots(changed),
      ...unseen,
      ...blindSpotsOfEnds(text, graph, reached),
    ]);
    return { target: name, ...page, commands: commandsFor(text, page.items), runAll, ...completeness };
  },
  render(answer) {
    const place = placeWriter(answer.items);
    const subject = escapeMarkdown(answer.target);
    return [
      answer.total ? `${count(answer.total, 'test file')} for ${subject}:` : `No test is known to reach ${subject}.`,
      ...(answer.runAll ? [`Run all of them. ${escapeMarkdown(answer.runAll)}`] : []),
      ...answer.items.map((it) => `- ${place(it)} ${escapeMarkdown(it.reasons[0] ?? '')}`),
      ...pageNote(answer),
      ...(answer.commands.length > 0 ? ['', codeBlock(answer.commands.join('\n'), 'sh')] : []),
      ...renderBlindSpots(answer),
    ].join('\n');
  },
});
