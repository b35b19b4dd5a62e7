import * as z from 'zod';
import { basesOf, commitsNamed, repositoriesWithout } from '../../../changes/bases';
import { blindSpot, completenessOf } from '../../../coverage/blind-spot';
import { reviewWork } from '../../../work/review-work';
import { TaskStore } from '../../../work/task-store';
import { defineOperation } from '../../operation';
import { withIndex } from '../../session/scratch-index';
import { FORMATS } from './formats';
import { renderReview } from './render';

const ref = z.string().trim().min(1).optional();

export const review = defineOperation({
  description: 'Say what a change breaks: requests, references, columns, fields, jobs and guards. It needs no init.',
  input: z.object({
    base: ref.describe(
      'Review all since the change left this branch or commit; by default only what is not committed.',
    ),
    head: ref.describe('Review this commit instead of the work tree.'),
    format: z
      .enum(['text', 'markdown', 'sarif', 'github'])
      .default('text')
      .describe('How to print it: also for a pull request, for code scanning, or as annotations.'),
  }),
  command: { example: 'ai-context review --base main' },
  run: (session, { base = 'HEAD', head, format }, call) =>
    withIndex(session, call, async (index, state) => {
      const { project } = session;
      const heads = head === undefined ? undefined : await commitsNamed(project, head);
      const bases = await basesOf(project, base, heads);
      const scope = (state && !heads && new TaskStore(state, project.root, call.owner).scope()) || [];
      const { review: found } = await reviewWork({ project, index, state }, { bases, heads, scope }, call);
      const uncompared = (await repositoriesWithout(base, bases)).map(({ repo, message }) =>
        blindSpot('file', repo, { repo, path: '.', line: 1 }, message),
      );
      const report = { ...found, ...completenessOf([...uncompared, ...found.blindSpots]) };
      const printed = format === 'text' ? undefined : FORMATS[format](report, project);
      return { ...report, printed };
    }),
  render: (report) => renderReview(report),
  verbatim: ({ printed }) => printed,
  failed: ({ items }) => items.some(({ severity }) => severity === 'error'),
});
