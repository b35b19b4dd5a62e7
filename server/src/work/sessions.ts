import { randomBytes } from 'node:crypto';
import { headsOf } from '../knowledge/checkout';
import { UserError } from '../model/errors';
import type { Task } from '../model/work';
import { readHead } from '../platform/git-files';
import { appendHistory } from '../store/history';
import { redactSecrets } from '../text/redact';
import { ownerOf } from './task-owner';
import type { TaskTracker } from './task-tracker';
import { FileWatch } from './file-watch';
import { unmetRequirements } from './requirements';

export interface TaskDraft {
  goal: string;
  requirements?: string[];
  subtasks?: string[];
  agent?: string;
}

/** Starts a task in this checkout. One that was active here is paused, unless it is another agent's. */
export function startTask(
  tracker: TaskTracker,
  { goal, requirements = [], subtasks = [], agent }: TaskDraft,
): Promise<Task> {
  return tracker.locked(async () => {
    await makeRoom(tracker);
    const now = new Date().toISOString();
    const numbered = (letter: string, texts: string[]): { id: string; text: string }[] =>
      texts.map((text, at) => ({ id: `${letter}${at + 1}`, text: redactSecrets(text) }));
    const task: Task = {
      id: `task-${randomBytes(4).toString('hex')}`,
      goal: redactSecrets(goal),
      status: 'active',
      ...tracker.store.place.marks,
      owner: tracker.store.owner,
      createdAt: now,
      updatedAt: now,
      start: Object.fromEntries(
        [...headsOf(tracker.checkout)].map(([repo, head]) => [repo, { branch: head?.branch, commit: head?.commit }]),
      ),
      requirements: numbered('r', requirements).map((it) => ({ ...it, implementedBy: [], validatedBy: [] })),
      subtasks: numbered('s', subtasks).map((it, at) => ({ ...it, status: at === 0 ? 'active' : 'todo' })),
      blockers: [],
      questions: [],
      decisions: [],
      checkpoints: [],
      sessions: [{ agent, startedAt: now }],
      scope: [],
      log: { steps: 0, bytes: 0, recent: [], files: {}, compressed: { steps: 0, decisions: 0 }, folders: {} },
      snapshot: 0,
      level: 0,
    };
    new FileWatch(tracker.checkout, task.id).note();
    tracker.save(task);
    appendHistory(tracker.checkout.state, { event: 'task-started', task: task.id });
    return task;
  });
}

async function makeRoom(tracker: TaskTracker): Promise<void> {
  const { store } = tracker;
  const active = store.active();
  if (active && [undefined, store.owner].includes(ownerOf(active))) await pauseTask(tracker, active.id);
}

/** Ends the session. The task stays open, for any agent to resume. */
export async function pauseTask(tracker: TaskTracker, id: string | undefined, summary?: string): Promise<Task> {
  const { task } = await tracker.change(id, (it) => {
    closeSession(it, summary);
    it.status = 'paused';
    tracker.log(it, 'task', summary === undefined ? 'Paused' : `Session ended${summary && `: ${summary}`}`);
    if (summary !== undefined) tracker.snapshot(it, 'session ended');
  });
  appendHistory(tracker.checkout.state, { event: 'task-paused', task: task.id });
  return task;
}

function closeSession({ sessions }: Task, summary: string | undefined): void {
  const session = sessions.at(-1);
  if (!session) return;
  session.endedAt ??= new Date().toISOString();
  if (summary) session.summary = redactSecrets(summary);
}

/** Without an id: the active task, else the one paused last, by preference in this checkout. */
export function resumeTask(tracker: TaskTracker, id: string | undefined, agent: string | undefined): Promise<Task> {
  return tracker.locked(async () => {
    const { store } = tracker;
    const paused = store.list(false).tasks.filter(({ status }) => status === 'paused');
    const wanted =
      id ?? (store.active() ?? paused.find((it) => store.place.holds(it)) ?? store.visible() ?? paused[0])?.id;
    if (wanted === undefined)
      throw new UserError(
        'not-found',
        'There is no task to resume.',
        'Start one with a goal (`ai-context start --goal`).',
      );
    const found = store.require(wanted);
    if (found.id !== store.active()?.id && found.status !== 'completed') await makeRoom(tracker);
    const { task } = await tracker.change(wanted, (it) => {
      // What changed while it was paused is not its work.
      if (!tracker.isHere(it)) new FileWatch(tracker.checkout, it.id).note();
      if (!store.place.holds(it)) {
        for (const { id: repo, root } of tracker.checkout.project.repositories)
          it.start[repo] = { ...it.start[repo], branch: readHead(root)?.branch };
      }
      closeSession(it, undefined);
      it.sessions.push({ agent, startedAt: new Date().toISOString() });
      it.status = 'active';
      tracker.take(it);
      tracker.log(it, 'task', agent ? `Resumed by ${agent}` : 'Resumed');
    });
    appendHistory(tracker.checkout.state, { event: 'task-resumed', task: task.id });
    return task;
  });
}

export async function completeTask(tracker: TaskTracker, id: string | undefined, summary?: string): Promise<Task> {
  const { task } = await tracker.change(id, async (it) => {
    const unmet = await unmetRequirements(tracker.checkout, it);
    if (unmet.length) {
      const lines = unmet.map(({ id: name, text, problems }) => `\n  ${name} (${text}): ${problems.join('; ')}`);
      throw new UserError(
        'refused',
        `${it.id} is not done:${lines.join('')}\n`,
        'Trace each requirement to the code that implements it, and to a test or a command that validates it.',
      );
    }
    closeSession(it, summary);
    it.status = 'completed';
    tracker.log(it, 'task', summary ? `Completed: ${summary}` : 'Completed');
    tracker.snapshot(it, 'completed');
  });
  appendHistory(tracker.checkout.state, { event: 'task-completed', task: task.id });
  return task;
}
