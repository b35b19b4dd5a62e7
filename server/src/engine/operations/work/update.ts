import * as z from 'zod';
import { resolveTarget } from '../../../graph/questions/find-target';
import { captureEvidence } from '../../../knowledge/evidence/capture';
import { UserError } from '../../../model/errors';
import type { Evidence } from '../../../model/evidence';
import type { Task } from '../../../model/work';
import { redactSecrets } from '../../../text/redact';
import type { TaskTracker } from '../../../work/task-tracker';
import { completeTask, pauseTask, resumeTask, startTask } from '../../../work/sessions';
import { changeItem, ITEM_KINDS, ITEM_STATUSES, refuseForeignFields } from '../../../work/task-items';
import { defineOperation } from '../../operation';
import { pathReader } from '../answers/targets';
import { findingsAtCompletion, withFindings } from './completion';
import { agentField, trackerOf, taskField, textField, viewOf } from './fields';

const targets = z.array(z.string().min(1)).max(50).optional();

const input = z.object({
  kind: z.enum(['task', ...ITEM_KINDS]).describe('What to add or change.'),
  id: z.string().min(1).optional().describe('Which one to change; leave it out to add one.'),
  text: textField.optional().describe('Its text. For a task: the goal, or the summary when it is paused or done.'),
  status: z
    .enum(ITEM_STATUSES)
    .optional()
    .describe('For a task: active resumes, paused ends the session, done completes.'),
  answer: textField.optional().describe('What settles a question or a blocker.'),
  implementedBy: targets.describe("A requirement's code, as targets."),
  validatedBy: targets.describe("A requirement's tests, as targets."),
  command: textField.optional().describe('A command that has passed, and validates a requirement.'),
  task: taskField,
  agent: agentField,
});

export const taskUpdate = defineOperation({
  description: 'Add or change a subtask, requirement, blocker, question, decision or checkpoint, or the task itself.',
  input,
  command: {
    positionals: ['kind', 'id'],
    example: 'ai-context task update requirement r1 --implemented-by exportOrders --command "npm test"',
  },
  writes: true,
  async run(session, change, call) {
    refuseForeignFields(change);
    const tracker = await trackerOf(session, call);
    const { kind, task: id, implementedBy, validatedBy, ...rest } = change;
    if (kind === 'task') {
      const task = await changeTask(tracker, change);
      const findings = change.status === 'done' ? await findingsAtCompletion(session, tracker, task, call) : undefined;
      return { id: task.id, kind: change.kind, task: viewOf(task), findings };
    }
    const pinned = async (texts: string[] | undefined): Promise<Evidence[] | undefined> =>
      texts &&
      Promise.all(
        texts.map((text) =>
          captureEvidence(tracker.checkout, resolveTarget(tracker.checkout.index, text, pathReader(session))),
        ),
      );
    const item = { ...rest, kind, implementedBy: await pinned(implementedBy), validatedBy: await pinned(validatedBy) };
    const { task, result } = await tracker.change(id, (it) => changeItem(tracker, it, item));
    return { id: result, kind: change.kind, task: viewOf(task) };
  },
  render: ({ id, kind, task, findings }) =>
    kind === 'task'
      ? withFindings(`${id} is ${task.status}.`, findings)
      : `${task.dropped?.includes(id) ? 'Dropped' : 'Saved'} ${kind} ${id}.`,
});

async function changeTask(
  tracker: TaskTracker,
  { id: own, task, text, status, agent }: z.output<typeof input>,
): Promise<Task> {
  const id = own ?? task;
  if (status === 'done') return completeTask(tracker, id, text);
  if (status === 'paused') return pauseTask(tracker, id, text);
  if (status !== undefined && status !== 'active')
    throw new UserError('usage', `A task cannot be "${status}".`, 'Use active, paused or done.');
  if (text === undefined) return resumeTask(tracker, id, agent);
  if (id === undefined) return startTask(tracker, { goal: text, agent });
  const reword = (it: Task): void => {
    it.goal = redactSecrets(text);
    tracker.log(it, 'task', `Goal changed: ${text}`);
  };
  return (await tracker.change(id, reword)).task;
}
