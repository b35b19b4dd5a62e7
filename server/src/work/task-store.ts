import fs from 'node:fs';
import { join, relative } from 'node:path';
import * as z from 'zod';
import { UserError } from '../model/errors';
import type { StateLocation } from '../model/project';
import type { Step, Task } from '../model/work';
import { statIfPresent } from '../platform/files';
import { appendJsonLine } from '../platform/json-lines';
import { parseJsonObject } from '../platform/state-format';
import { RecordStore } from '../store/records';
import { compareText } from '../text/order';

const list = z.array(z.unknown());
const object = z.object({});
const taskSchema = z.object({
  id: z.string(),
  goal: z.string(),
  start: object,
  log: z.object({ recent: list, files: object, folders: object, compressed: object }),
  requirements: list,
  subtasks: list,
  blockers: list,
  questions: list,
  decisions: list,
  checkpoints: list,
  sessions: list,
  scope: list,
});

/** A record and a log for each task. Writers hold the lock on the records folder. */
export class TaskStore {
  /** What tells this checkout from the project's other worktrees. */
  readonly checkout: string;
  private readonly folder: string;
  private readonly records: RecordStore<Task>;

  constructor({ recordsDir, stateDir }: StateLocation) {
    this.checkout = relative(recordsDir, stateDir).replaceAll('\\', '/');
    this.folder = join(recordsDir, 'tasks');
    this.records = new RecordStore({ dir: this.folder, folders: ['active', 'completed'], schema: taskSchema });
  }

  /** The latest first. */
  list(withCompleted: boolean): { tasks: Task[]; problems: string[] } {
    const store = withCompleted
      ? this.records
      : new RecordStore<Task>({ dir: this.folder, folders: ['active'], schema: taskSchema });
    const { records, problems } = store.list();
    const tasks = records.map(({ record }) => record).filter(({ status }) => withCompleted || status !== 'completed');
    return {
      tasks: tasks.sort((a, b) => compareText(b.updatedAt, a.updatedAt)),
      problems: problems.map(({ message }) => message),
    };
  }

  /** This checkout's. A damaged record may be that very task, so it is an error rather than "none". */
  active(): Task | undefined {
    const { tasks, problems } = this.list(false);
    const task = tasks.find(({ status, checkout }) => status === 'active' && checkout === this.checkout);
    if (!task && problems.length > 0) throw new UserError('state', 'A task cannot be read:', problems.join(' '));
    return task && this.caughtUp(task);
  }

  /** The task with this id, or else the active one. */
  require(id: string | undefined): Task {
    const task = id === undefined ? this.active() : this.records.get(id)?.record;
    if (task) return this.caughtUp(task);
    if (id !== undefined)
      throw new UserError('not-found', `There is no task ${id}.`, '`ai-context task list` shows the ids.');
    throw new UserError(
      'not-found',
      'No task is active here.',
      'Start one with a goal (`ai-context start --goal`), or resume one.',
    );
  }

  save(task: Task): void {
    task.updatedAt = new Date().toISOString();
    this.records.put(task, task.status === 'completed' ? 'completed' : 'active');
  }

  /** Appends to the log, which is the truth; `save` then only keeps up with it. */
  log(task: Task, kind: Step['kind'], text: string, files: string[] = []): Step {
    const step: Step = {
      number: task.log.steps + 1,
      at: new Date().toISOString(),
      kind,
      text,
      ...(files.length ? { files } : {}),
    };
    task.log.bytes = appendJsonLine(this.logPath(task), step, { durable: true });
    takeIn(task, step);
    return step;
  }

  logPath({ id }: Task): string {
    return join(this.folder, 'logs', `${id}.jsonl`);
  }

  snapshotPath({ id }: Task, version: number): string {
    return join(this.folder, 'snapshots', id, `${version}.json`);
  }

  /** Takes in the steps that a writer logged just before it was killed. */
  private caughtUp(task: Task): Task {
    const path = this.logPath(task);
    const missed = Buffer.alloc(Math.max(0, (statIfPresent(path)?.size ?? 0) - task.log.bytes));
    if (missed.length === 0) return task;
    const descriptor = fs.openSync(path, 'r');
    try {
      task.log.bytes += fs.readSync(descriptor, missed, 0, missed.length, task.log.bytes);
    } finally {
      fs.closeSync(descriptor);
    }
    for (const line of missed.toString().split('\n')) {
      const { formatVersion: _, ...step } = parseJsonObject(line) ?? {};
      if (typeof step.number === 'number' && step.number > task.log.steps) takeIn(task, step as unknown as Step);
    }
    return task;
  }
}

/** Hosts show this many steps, whatever compression has folded away. */
export const STEPS_AT_HAND = 20;
const MAX_NOTE = 80;
const MAX_FILES_AT_HAND = 20;

function takeIn({ log }: Task, step: Step): void {
  log.steps = step.number;
  log.recent.push(step.files ? { ...step, files: step.files.slice(0, MAX_FILES_AT_HAND) } : step);
  while (log.recent.length > STEPS_AT_HAND && (log.recent[0]?.number ?? 0) <= log.compressed.steps) log.recent.shift();
  for (const key of step.files ?? []) {
    const logged = step.kind !== 'noticed';
    const note = logged ? step.text.slice(0, MAX_NOTE) : (log.files[key]?.note ?? '');
    log.files[key] = { step: step.number, note, logged: logged || log.files[key]?.logged === true };
  }
}
