import { randomBytes } from 'node:crypto';
import { headsOf } from '../knowledge/checkout';
import { UserError } from '../model/errors';
import type { Task } from '../model/work';
import { readHead } from '../platform/git-files';
import { appendHistory } from '../store/history';
import { redactSecrets } from '../text/redact';
import type { Desk } from './desk';
import { FileWatch } from './file-watch';
import { unmetRequirements } from './requirements';

export interface TaskDraft {
  goal: string;
  requirements?: string[];
  subtasks?: string[];
  agent?: string;
}

/** Starts a task in this checkout. One that was active here is paused. */
export function startTask(desk: Desk, { goal, requirements = [], subtasks = [], agent }: TaskDraft): Promise<Task> {
  return desk.locked(async () => {
    await makeRoom(desk);
    const now = new Date().toISOString();
    const numbered = (letter: string, texts: string[]): { id: string; text: string }[] =>
      texts.map((text, at) => ({ id: `${letter}${at + 1}`, text: redactSecrets(text) }));
    const task: Task = {
      id: `task-${randomBytes(4).toString('hex')}`,
      goal: redactSecrets(goal),
      status: 'active',
      checkout: desk.store.checkout,
      createdAt: now,
      updatedAt: now,
      start: Object.fromEntries(
        [...headsOf(desk.checkout)].map(([repo, head]) => [repo, { branch: head?.branch, commit: head?.commit }]),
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
    new FileWatch(desk.checkout, task.id).note();
    desk.save(task);
    appendHistory(desk.checkout.state, { event: 'task-started', task: task.id });
    return task;
  });
}

async function makeRoom(desk: Desk): Promise<void> {
  const active = desk.store.active();
  if (active) await pauseTask(desk, active.id);
}

/** Ends the session. The task stays open, for any agent to resume. */
export async function pauseTask(desk: Desk, id: string | undefined, summary?: string): Promise<Task> {
  const { task } = await desk.change(id, (it) => {
    closeSession(it, summary);
    it.status = 'paused';
    desk.log(it, 'task', summary === undefined ? 'Paused' : `Session ended${summary && `: ${summary}`}`);
    if (summary !== undefined) desk.snapshot(it, 'session ended');
  });
  appendHistory(desk.checkout.state, { event: 'task-paused', task: task.id });
  return task;
}

function closeSession({ sessions }: Task, summary: string | undefined): void {
  const session = sessions.at(-1);
  if (!session) return;
  session.endedAt ??= new Date().toISOString();
  if (summary) session.summary = redactSecrets(summary);
}

/** Without an id: the active task, else the one paused last, by preference in this checkout. */
export function resumeTask(desk: Desk, id: string | undefined, agent: string | undefined): Promise<Task> {
  return desk.locked(async () => {
    const { store } = desk;
    const paused = store.list(false).tasks.filter(({ status }) => status === 'paused');
    const wanted =
      id ?? (store.active() ?? paused.find(({ checkout }) => checkout === store.checkout) ?? paused[0])?.id;
    if (wanted === undefined)
      throw new UserError(
        'not-found',
        'There is no task to resume.',
        'Start one with a goal (`ai-context start --goal`).',
      );
    const found = store.require(wanted);
    if (!desk.isHere(found) && found.status !== 'completed') await makeRoom(desk);
    const { task } = await desk.change(wanted, (it) => {
      // What changed while it was paused is not its work.
      if (!desk.isHere(it)) new FileWatch(desk.checkout, it.id).note();
      if (it.checkout !== store.checkout) {
        for (const { id: repo, root } of desk.checkout.project.repositories)
          it.start[repo] = { ...it.start[repo], branch: readHead(root)?.branch };
      }
      closeSession(it, undefined);
      it.sessions.push({ agent, startedAt: new Date().toISOString() });
      it.status = 'active';
      it.checkout = store.checkout;
      desk.log(it, 'task', agent ? `Resumed by ${agent}` : 'Resumed');
    });
    appendHistory(desk.checkout.state, { event: 'task-resumed', task: task.id });
    return task;
  });
}

export async function completeTask(desk: Desk, id: string | undefined, summary?: string): Promise<Task> {
  const { task } = await desk.change(id, async (it) => {
    const unmet = await unmetRequirements(desk.checkout, it);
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
    desk.log(it, 'task', summary ? `Completed: ${summary}` : 'Completed');
    desk.snapshot(it, 'completed');
  });
  appendHistory(desk.checkout.state, { event: 'task-completed', task: task.id });
  return task;
}
