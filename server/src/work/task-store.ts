import fs from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { UserError } from '../model/errors';
import type { StateLocation } from '../model/project';
import type { Step, Task } from '../model/work';
import { statIfPresent } from '../platform/files';
import { appendJsonLine } from '../platform/json-lines';
import { parseJsonObject } from '../platform/state-format';
import { RecordStore } from '../store/records';
import { compareText } from '../text/order';
import { clip } from '../text/shorten';
import { ownerOf, scopeOfAll } from './task-owner';
import { TaskPlace } from './task-place';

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
  readonly place: TaskPlace;
  private readonly folder: string;
  private readonly records: RecordStore<Task>;

  /** `owner` is the calling agent; a person at a terminal or in the editor has none. */
  constructor(
    state: StateLocation,
    root: string,
    readonly owner?: string,
  ) {
    this.place = new TaskPlace(state, root);
    this.folder = join(state.recordsDir, 'tasks');
    this.records = new RecordStore({ dir: this.folder, folders: ['active', 'completed'], schema: taskSchema });
  }

  /** The latest first. */
  list(withCompleted: boolean): { tasks: Task[]; problems: string[] } {
    const store = withCompleted
      ? this.records
      : new RecordStore<Task>({ dir: this.folder, folders: ['active'], schema: taskSchema });
    const { records, problems } = store.list();
    const tasks = records
      .map(({ record }) => this.placed(record))
      .filter(({ status }) => withCompleted || status !== 'completed');
    return {
      tasks: tasks.sort((a, b) => compareText(b.updatedAt, a.updatedAt)),
      problems: problems.map(({ message }) => message),
    };
  }

  /** One for each agent at most, the latest first. A damaged record may be one of them, so it is an error, not "none". */
  activeHere(): Task[] {
    const { tasks, problems } = this.list(false);
    const active = tasks.filter((task) => task.status === 'active' && this.place.holds(task));
    if (active.length === 0 && problems.length > 0)
      throw new UserError('state', 'A task cannot be read:', problems.join(' '));
    return active.map((task) => this.caughtUp(task));
  }

  /** The caller's own task, or else one that no agent has. A person also reaches that of the only agent at work. */
  active(): Task | undefined {
    const tasks = this.activeHere();
    const isOnlyAgent = this.owner === undefined && tasks.length === 1;
    return tasks.find((task) => ownerOf(task) === this.owner) ?? tasks.find((task) => isOnlyAgent || !ownerOf(task));
  }

  /** For reading: with no task of the caller's, the latest of another agent. */
  visible(): Task | undefined {
    return this.active() ?? this.activeHere()[0];
  }

  /** An agent is held to the scope of its own task. Anyone else is held to those of all. */
  scope(): string[] {
    const tasks = this.activeHere();
    const own = tasks.filter((task) => this.owner !== undefined && task.owner === this.owner);
    const binding = this.owner === undefined ? tasks : tasks.filter((task) => !ownerOf(task));
    return scopeOfAll(own.length > 0 ? own : binding);
  }

  /** The task with this id, or else the active one. */
  require(id: string | undefined): Task {
    const task = id === undefined ? this.active() : this.records.get(id)?.record;
    if (task) return this.caughtUp(this.placed(task));
    if (id !== undefined)
      throw new UserError('not-found', `There is no task ${id}.`, '`ai-context task list` shows the ids.');
    const others = this.activeHere().map((it) => it.id);
    if (others.length > 0)
      throw new UserError(
        'ambiguous',
        `Other agents are working here, on ${others.join(' and ')}.`,
        'Name the task that you mean, or start one of your own.',
      );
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

  /** A task whose checkout is gone waits to be resumed elsewhere. */
  private placed(task: Task): Task {
    return task.status === 'active' && this.place.hasLost(task) ? { ...task, status: 'paused' } : task;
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
    const note = logged ? clip(step.text, MAX_NOTE) : (log.files[key]?.note ?? '');
    log.files[key] = { step: step.number, note, logged: logged || log.files[key]?.logged === true };
  }
}
