import type { InitializedCheckout } from '../knowledge/checkout';
import { currentKnowledge } from '../knowledge/current';
import { UserError } from '../model/errors';
import type { Evidence } from '../model/evidence';
import { type FileKey, splitFileKey } from '../model/ids';
import type { CallOptions } from '../model/progress';
import type { Step, Task } from '../model/work';
import { writeFileAtomic } from '../platform/atomic-file';
import { isReadOnly } from '../platform/file-errors';
import { withLock } from '../platform/lock';
import { formatStateFile } from '../platform/state-format';
import { detectStack } from '../project/stack';
import { count } from '../text/plural';
import { redactSecrets } from '../text/redact';
import { briefingText } from './briefing';
import { type Background, type Section, sectionsOf, totalTokens } from './briefing-sections';
import { compress } from './compression';
import { FileWatch } from './file-watch';
import { evidenceOf, faultOf } from './requirements';
import { ownerOf } from './task-owner';
import { STEPS_AT_HAND, TaskStore } from './task-store';

/** Shares of the token budget, in percent, that each get a snapshot. The last also compresses. */
export const LEVELS = [50, 70, 85] as const;
const COMPRESS_AT = LEVELS[2];

/** Where all work on a checkout's tasks goes through, so that every change is logged, measured and saved alike. */
export class TaskTracker {
  readonly store: TaskStore;
  /** Found as a task is read; evidence that is added later has just been pinned. */
  private readonly outdated = new WeakSet<Evidence>();

  private constructor(
    readonly checkout: InitializedCheckout,
    private readonly background: Background,
    private readonly call: CallOptions,
  ) {
    this.store = new TaskStore(checkout.state, checkout.project.root, call.owner);
  }

  static async open(checkout: InitializedCheckout, call: CallOptions): Promise<TaskTracker> {
    const { project, index } = checkout;
    const stacks = project.repositories.map((repository) => {
      const isOwn = ({ repo }: { repo: string }): boolean => repo === repository.id;
      return {
        repo: repository.id,
        stack: detectStack(project, repository, index.files().filter(isOwn), index.packages().filter(isOwn)),
      };
    });
    const constraints = (await currentKnowledge(checkout)).entries.filter(
      ({ category, applies, status }) =>
        category === 'constraints' && applies && (status === 'ACTIVE' || status === 'STALE'),
    );
    return new TaskTracker(checkout, { project, stacks, constraints }, call);
  }

  get budget(): number {
    return this.checkout.project.config.tokenBudget;
  }

  sections(task: Task | undefined): Section[] {
    return sectionsOf(this.background, task, (evidence) => this.outdated.has(evidence));
  }

  locked<T>(work: () => Promise<T> | T): Promise<T> {
    return withLock(this.checkout.state.recordsDir, work, { signal: this.call.signal });
  }

  /** A task, by default the active one, with the files that changed meanwhile noticed. It locks only if there are any. */
  async read(id?: string): Promise<Task | undefined> {
    const task = id === undefined ? this.store.visible() : this.store.require(id);
    const isBehind = task && this.isHere(task) && new FileWatch(this.checkout, task.id).changed()?.length !== 0;
    if (isBehind) {
      try {
        return (await this.locked(() => this.apply(this.store.require(task.id), () => undefined, []))).task;
      } catch (error) {
        if (!isReadOnly(error)) throw error;
      }
    }
    if (task && task.status !== 'completed') await this.review(task);
    return task;
  }

  /** Finds the evidence that no longer counts, for the sections to say so. */
  async review(task: Task): Promise<void> {
    for (const evidence of task.requirements.flatMap(evidenceOf))
      if (await faultOf(this.checkout, evidence)) this.outdated.add(evidence);
  }

  /** Changes a task under the lock, and saves it. `explained` are files whose change the work itself logs. */
  change<T>(
    id: string | undefined,
    work: (task: Task) => Promise<T> | T,
    explained: readonly FileKey[] = [],
  ): Promise<{ task: Task; result: T }> {
    return this.locked(() => {
      const task = this.store.require(id);
      if (task.status === 'completed') throw new UserError('refused', `${task.id} is completed.`, 'Start a new task.');
      if (this.store.owner !== undefined && this.isHere(task) && !ownerOf(task)) this.take(task);
      return this.apply(task, work, explained);
    });
  }

  /** Makes a task the caller's, in this checkout. */
  take(task: Task): void {
    const { owner, place } = this.store;
    Object.assign(task, place.marks, { owner, conversation: owner === task.owner ? task.conversation : undefined });
  }

  private async apply<T>(
    task: Task,
    work: (task: Task) => Promise<T> | T,
    explained: readonly FileKey[],
  ): Promise<{ task: Task; result: T }> {
    await this.review(task);
    const watch = new FileWatch(this.checkout, task.id);
    const changed = this.isHere(task) ? watch.changed() : [];
    const unlogged = changed?.filter((key) => !explained.includes(key)) ?? [];
    if (unlogged.length) this.log(task, 'noticed', `Changed without being logged: ${listed(unlogged)}`, unlogged);
    if (changed?.length !== 0) watch.note();
    const result = await work(task);
    this.save(task);
    if (task.status !== 'active') watch.end();
    return { task, result };
  }

  log(task: Task, kind: Step['kind'], text: string, files: FileKey[] = []): Step {
    return this.store.log(task, kind, redactSecrets(text), files);
  }

  /** Saves, after the snapshot and the compression that the task's size may call for. */
  save(task: Task): void {
    const level = this.levelOf(task);
    if (level === COMPRESS_AT && (level > task.level || task.log.steps - task.log.compressed.steps > STEPS_AT_HAND)) {
      this.compress(task, `${level}% of the budget`);
    } else if (level > task.level) {
      this.snapshot(task, `${level}% of the budget`);
      task.level = level;
    }
    this.store.save(task);
  }

  compress(task: Task, reason: string): void {
    compress(task);
    task.level = this.levelOf(task);
    this.snapshot(task, `${reason}, compressed`);
  }

  snapshot(task: Task, reason: string): void {
    const sections = this.sections(task);
    const snapshot = {
      task: task.id,
      version: ++task.snapshot,
      at: new Date().toISOString(),
      reason,
      steps: task.log.steps,
      tokens: totalTokens(sections),
    };
    writeFileAtomic(
      this.store.snapshotPath(task, task.snapshot),
      formatStateFile({ ...snapshot, briefing: briefingText(sections, Infinity).text }),
    );
  }

  isHere(task: Task): boolean {
    return task.status === 'active' && this.store.place.holds(task);
  }

  private levelOf(task: Task): number {
    const share = (100 * totalTokens(this.sections(task))) / this.budget;
    return LEVELS.findLast((level) => share >= level) ?? 0;
  }
}

function listed(keys: FileKey[]): string {
  return keys.length > 3 ? count(keys.length, 'file') : keys.map((key) => splitFileKey(key).path).join(', ');
}
