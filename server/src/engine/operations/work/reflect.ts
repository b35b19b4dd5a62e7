import * as z from 'zod';
import { allowedProviders } from '../../../knowledge/providers/consent';
import { escapeMarkdown } from '../../../text/markdown';
import { briefingText } from '../../../work/briefing';
import { reflect as review } from '../../../work/reflection';
import { defineOperation } from '../../operation';
import { type SemanticReport, withJudgment } from './judgment';
import { trackerOf, taskField } from './fields';

const MAX_DETAILS_SHOWN = 10;

export const reflect = defineOperation({
  description: 'Review the work by machine: requirements, branch, scope, callers, duplicates, tests and knowledge.',
  input: z.object({
    task: taskField,
    semantic: z.boolean().default(false).describe('Let the allowed provider answer what takes judgment.'),
  }),
  command: { example: 'ai-context reflect' },
  async run(session, { task: id, semantic }, call): Promise<SemanticReport> {
    const tracker = await trackerOf(session, call);
    const task = await tracker.read(id);
    const report = await review(tracker, await session.index(call), task);
    if (!semantic) return report;
    const provider = (await allowedProviders(session.project, tracker.checkout.state))?.reflection;
    if (!provider)
      return {
        ...report,
        problem: 'No provider is allowed, so nothing was sent. `ai-context analysis allow` allows one.',
      };
    return withJudgment(session, report, provider, briefingText(tracker.sections(task), tracker.budget).text, call);
  },
  render: ({ items, problem }) =>
    [
      ...items.flatMap(({ question, answer, reason, details, answeredBy }) => [
        `- ${answer === null ? 'Open' : answer ? 'Yes' : '**No**'}: ${question} ${escapeMarkdown(reason)}${answeredBy ? ` (by ${escapeMarkdown(answeredBy)})` : ''}`,
        ...details.slice(0, MAX_DETAILS_SHOWN).map((detail) => `  - ${escapeMarkdown(detail)}`),
        ...(details.length > MAX_DETAILS_SHOWN ? [`  - and ${details.length - MAX_DETAILS_SHOWN} more`] : []),
      ]),
      ...(problem ? ['', escapeMarkdown(problem)] : []),
    ].join('\n'),
});
