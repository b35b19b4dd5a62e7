import * as z from 'zod';
import type { Task } from '../../../model/work';
import { estimateTokens } from '../../../text/tokens';
import { briefingText } from '../../../work/briefing';
import { totalTokens } from '../../../work/briefing-sections';
import { defineOperation } from '../../operation';
import { trackerOf, taskField } from './fields';

export const briefing = defineOperation({
  description: 'Brief an agent on the project and the active task, within a budget.',
  input: z.object({
    maxTokens: z.int().min(50).optional().describe("The most that it may take; by default the project's token_budget."),
    task: taskField,
    snapshot: z.boolean().default(false).describe('Also keep it as a snapshot.'),
  }),
  command: { example: 'ai-context briefing --max-tokens 1000' },
  async run(session, { maxTokens, task: id, snapshot }, call) {
    const tracker = await trackerOf(session, call);
    const task = snapshot
      ? (await tracker.change(id, (it) => tracker.snapshot(it, 'on demand'))).task
      : await tracker.read(id);
    const budget = maxTokens ?? tracker.budget;
    const { text, truncated } = briefingText(tracker.sections(task), budget);
    return {
      task: task?.id,
      goal: task?.goal,
      snapshot: task?.snapshot,
      text,
      tokens: estimateTokens(text),
      budget,
      truncated,
    };
  },
  render: ({ text }) => text,
});

export const compress = defineOperation({
  description: "Shorten the active task's briefing, with no model, and keep a snapshot. The full log stays.",
  input: z.object({ task: taskField }),
  command: { example: 'ai-context compress' },
  writes: true,
  async run(session, { task: id }, call) {
    const tracker = await trackerOf(session, call);
    const size = (task: Task): number => totalTokens(tracker.sections(task));
    const { task, result: before } = await tracker.change(id, (it) => {
      const tokens = size(it);
      tracker.compress(it, 'on demand');
      return tokens;
    });
    return { task: task.id, before, after: size(task), snapshot: task.snapshot };
  },
  render: ({ before, after, snapshot }) =>
    `Compressed from ${before} to ${after} tokens; kept as snapshot ${snapshot}.`,
});
