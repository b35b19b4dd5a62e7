import { UserError } from '../model/errors';
import type { Evidence } from '../model/evidence';
import { fileKey } from '../model/ids';
import type { Subtask, Task } from '../model/work';
import { redactSecrets } from '../text/redact';
import type { TaskTracker } from './task-tracker';

export const ITEM_KINDS = ['subtask', 'requirement', 'blocker', 'question', 'decision', 'checkpoint'] as const;
export const ITEM_STATUSES = ['todo', 'active', 'blocked', 'paused', 'open', 'done', 'dropped'] as const;

/** Without an id it adds an item. */
export interface ItemChange {
  kind: (typeof ITEM_KINDS)[number];
  id?: string;
  text?: string;
  status?: (typeof ITEM_STATUSES)[number];
  answer?: string;
  implementedBy?: Evidence[];
  validatedBy?: Evidence[];
  command?: string;
}

const STATUSES: Record<ItemChange['kind'], string[]> = {
  subtask: ['todo', 'active', 'blocked', 'done', 'dropped'],
  // A requirement is met by its evidence, never by saying so.
  requirement: ['dropped'],
  blocker: ['open', 'done', 'dropped'],
  question: ['open', 'done', 'dropped'],
  decision: ['dropped'],
  checkpoint: ['dropped'],
};

const FIELDS: [keyof ItemChange, ItemChange['kind'][]][] = [
  ['answer', ['blocker', 'question']],
  ['implementedBy', ['requirement']],
  ['validatedBy', ['requirement']],
  ['command', ['requirement']],
];

/** A field that the kind does not have would be lost, with the change reported as saved. */
export function refuseForeignFields(
  change: { kind: string } & Partial<Record<keyof ItemChange, { length: number }>>,
): void {
  for (const [field, kinds] of FIELDS) {
    if (change[field]?.length && !kinds.some((kind) => kind === change.kind))
      throw new UserError('usage', `A ${change.kind} has no ${field}.`, `Give it for a ${kinds.join(' or ')}.`);
  }
}

/** Adds or changes one item of a task, logs that, and returns the item's id. */
export function changeItem(tracker: TaskTracker, task: Task, change: ItemChange): string {
  const { kind, status } = change;
  if (status !== undefined && !STATUSES[kind].includes(status)) {
    const remedy =
      kind === 'requirement'
        ? 'It is met once it has implementedBy, and validatedBy or a command.'
        : `Use one of: ${STATUSES[kind].join(', ')}.`;
    throw new UserError('usage', `A ${kind} cannot be "${status}".`, remedy);
  }
  const list: { id: string; text: string }[] = task[`${kind}s`];
  const text = change.text && redactSecrets(change.text);
  const item = change.id === undefined ? list.find((it) => it.text === text) : list.find(({ id }) => id === change.id);
  if (!item && (change.id !== undefined || !text)) {
    const remedy = list.length
      ? `Give a text to add one, or one of these ids: ${list.map(({ id }) => id).join(', ')}.`
      : 'Give a text, and no id, to add one.';
    throw new UserError('not-found', `${task.id} has no such ${kind}.`, remedy);
  }
  const id = item?.id ?? nextId(kind.charAt(0), [...list.map((it) => it.id), ...(task.dropped ?? [])]);
  if (!item) add(task, kind, { id, text: text ?? '' });
  else if (text) item.text = text;
  const title = text ?? item?.text;

  if (status === 'dropped') {
    const at = list.findIndex((it) => it.id === id);
    list.splice(at, 1);
    (task.dropped ??= []).push(id);
    if (kind === 'decision' && at < task.log.compressed.decisions) task.log.compressed.decisions--;
  } else apply(task, id, change);
  if (kind === 'requirement') refuseSelfValidation(tracker, task, id);
  const verb = status ?? (change.answer ? 'answered' : item ? 'updated' : 'added');
  tracker.log(task, 'task', `${kind} ${id} ${verb}: ${title}${change.answer ? ` → ${change.answer}` : ''}`);
  if (kind === 'checkpoint' || (kind === 'subtask' && (status === 'done' || status === 'blocked')))
    tracker.snapshot(task, `${kind} ${id} ${verb}`);
  return id;
}

function nextId(letter: string, taken: string[]): string {
  return `${letter}${Math.max(0, ...taken.filter((id) => id.startsWith(letter)).map((id) => Number(id.slice(1)))) + 1}`;
}

function refuseSelfValidation({ checkout }: TaskTracker, { requirements }: Task, id: string): void {
  const { implementedBy = [], validatedBy = [] } = requirements.find((it) => it.id === id) ?? {};
  const own = validatedBy.find(
    ({ target, repo, path }) =>
      implementedBy.some((it) => it.target === target) && checkout.index.file(fileKey(repo, path))?.role !== 'test',
  );
  if (own)
    throw new UserError('usage', `${own.target} cannot validate itself.`, 'Give a test, or a command that has passed.');
}

function add(task: Task, kind: ItemChange['kind'], item: { id: string; text: string }): void {
  if (kind === 'subtask')
    task.subtasks.push({
      ...item,
      status: task.subtasks.some(({ status }) => status === 'active') ? 'todo' : 'active',
    });
  else if (kind === 'requirement') task.requirements.push({ ...item, implementedBy: [], validatedBy: [] });
  else if (kind === 'blocker' || kind === 'question') task[`${kind}s`].push({ ...item, status: 'open' });
  else task[`${kind}s`].push({ ...item, at: new Date().toISOString() });
}

function apply(task: Task, id: string, { status, answer, implementedBy, validatedBy, command }: ItemChange): void {
  const isIt = (item: { id: string }): boolean => item.id === id;
  const subtask = task.subtasks.find(isIt);
  if (subtask && status) setSubtask(task, subtask, status as Subtask['status']);

  const point = [...task.blockers, ...task.questions].find(isIt);
  if (point && answer) point.answer = redactSecrets(answer);
  if (point && (status ?? answer)) point.status = status === 'open' ? 'open' : 'done';

  const requirement = task.requirements.find(isIt);
  if (!requirement) return;
  const marks = (evidence: Evidence[]): string => evidence.map(({ fingerprint }) => fingerprint).join();
  // A command that passed says nothing about code that has changed since.
  if (implementedBy && requirement.implementedBy.length && marks(implementedBy) !== marks(requirement.implementedBy))
    delete requirement.command;
  requirement.implementedBy = implementedBy ?? requirement.implementedBy;
  requirement.validatedBy = validatedBy ?? requirement.validatedBy;
  if (command) requirement.command = redactSecrets(command);
}

/** One subtask is active at a time; when it is done, the next takes its place. */
function setSubtask({ subtasks }: Task, subtask: Subtask, status: Subtask['status']): void {
  if (status === 'active') for (const other of subtasks) if (other.status === 'active') other.status = 'todo';
  const next =
    subtask.status === 'active' && status === 'done' ? subtasks.find((it) => it.status === 'todo') : undefined;
  subtask.status = status;
  if (next) next.status = 'active';
}
