import * as z from 'zod';
import { escapeMarkdown } from '../../../text/markdown';
import { briefingText } from '../../../work/briefing';
import { completeTask, pauseTask, resumeTask, startTask } from '../../../work/sessions';
import { defineOperation } from '../../operation';
import { findingsAtCompletion, withFindings } from './completion';
import { agentField, trackerOf, taskField, textField, viewOf } from './fields';

export const start = defineOperation({
  description: 'Start a task. One that was active in this checkout is paused.',
  input: z.object({
    goal: textField.describe('What is to be achieved.'),
    requirements: z.array(textField).max(100).default([]).describe('What must hold before it is done.'),
    subtasks: z.array(textField).max(100).default([]).describe('The planned parts, in order.'),
    agent: agentField,
  }),
  command: { example: 'ai-context start --goal "Export orders as CSV" --requirements "Only admins may"' },
  writes: true,
  run: async (session, draft, call) => viewOf(await startTask(await trackerOf(session, call), draft)),
  render: ({ id, goal, requirements, subtasks }) =>
    [
      `Started ${id}: ${escapeMarkdown(goal)}`,
      ...[...requirements, ...subtasks].map((it) => `- ${it.id}: ${escapeMarkdown(it.text)}`),
    ].join('\n'),
});

export const pause = defineOperation({
  description: 'Pause the active task.',
  input: z.object({}),
  command: { example: 'ai-context pause' },
  writes: true,
  run: async (session, _input, call) => viewOf(await pauseTask(await trackerOf(session, call), undefined)),
  render: ({ id }) => `Paused ${id}.`,
});

export const resume = defineOperation({
  description: 'Resume a task, whoever began it, and print its briefing.',
  input: z.object({
    id: z.string().min(1).optional().describe("A task's id; by default the latest."),
    agent: agentField,
  }),
  command: { positionals: ['id'], example: 'ai-context resume' },
  writes: true,
  async run(session, { id, agent }, call) {
    const tracker = await trackerOf(session, call);
    const task = await resumeTask(tracker, id, agent);
    return { ...viewOf(task), briefing: briefingText(tracker.sections(task), tracker.budget).text };
  },
  render: ({ briefing }) => briefing,
});

export const end = defineOperation({
  description: 'End the session with a summary for whoever resumes the task.',
  input: z.object({ summary: textField.optional().describe('What was done, and what is next.') }),
  command: { example: 'ai-context end --summary "The route works; its test is missing."' },
  writes: true,
  run: async (session, { summary }, call) =>
    viewOf(await pauseTask(await trackerOf(session, call), undefined, summary ?? '')),
  render: ({ id }) =>
    `Ended the session. ${id} stays open: \`ai-context resume\` continues it, \`ai-context task complete ${id}\` closes it.`,
});

export const taskComplete = defineOperation({
  description: 'Complete a task. It refuses while a requirement is unimplemented, unvalidated or stale.',
  input: z.object({ id: taskField, summary: textField.optional().describe('What was done.') }),
  command: { positionals: ['id'], example: 'ai-context task complete' },
  writes: true,
  async run(session, { id, summary }, call) {
    const tracker = await trackerOf(session, call);
    const task = await completeTask(tracker, id, summary);
    return { ...viewOf(task), findings: await findingsAtCompletion(session, tracker, task, call) };
  },
  render: ({ id, findings }) => withFindings(`Completed ${id}.`, findings),
});
