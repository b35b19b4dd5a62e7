import type { StateLocation } from '../../model/project';
import { withLock } from '../../platform/lock';
import { hashOf } from '../../text/hash';
import { TaskStore } from '../../work/task-store';

/** From now on the task's scope binds this conversation, and leaves the others in the checkout alone. */
export function tieTaskTo(conversation: string, id: string, state: StateLocation, root: string): Promise<void> {
  return withLock(state.recordsDir, () => {
    const store = new TaskStore(state, root);
    const task = store.activeHere().find((it) => it.id === id);
    if (task) store.save({ ...task, conversation: hashOf(conversation) });
  });
}
