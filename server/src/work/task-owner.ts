import type { Task } from '../model/work';
import { isAlive, parseOwnerName } from '../platform/lock-owner';
import { hashOf } from '../text/hash';

/** Undefined for a task of the terminal or the editor, and for one whose agent has ended. */
export function ownerOf({ owner }: Task): string | undefined {
  const process = owner === undefined ? undefined : parseOwnerName(owner);
  return process && isAlive(process, Date.now()) ? owner : undefined;
}

/** Of a checkout's active tasks, those that are no other conversation's; its own alone, if it has one. */
export function tasksOfConversation(active: readonly Task[], conversation: string | undefined): Task[] {
  const known = active.filter((task) => task.conversation !== undefined && ownerOf(task));
  const own = known.filter((task) => conversation !== undefined && task.conversation === hashOf(conversation));
  return own.length > 0 ? own : active.filter((task) => !known.includes(task));
}

/** What any of the tasks may change. */
export function scopeOfAll(tasks: readonly Task[]): string[] {
  return tasks.flatMap(({ scope }) => scope);
}
