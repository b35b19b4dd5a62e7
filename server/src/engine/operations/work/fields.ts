import * as z from 'zod';
import type { CallOptions } from '../../../model/progress';
import type { Task } from '../../../model/work';
import { TaskTracker } from '../../../work/task-tracker';
import type { Session } from '../../session';
import { checkoutOf } from '../../session/checkout';

export const textField = z.string().trim().min(1).max(2000);
export const taskField = z.string().min(1).optional().describe("A task's id; by default the active one.");
export const agentField = z.string().trim().min(1).max(60).optional().describe('Who is working.');

export async function trackerOf(session: Session, call: CallOptions): Promise<TaskTracker> {
  return TaskTracker.open(await checkoutOf(session, call), call);
}

/** A task as callers see it, without its bookkeeping. */
export type TaskView = Omit<
  Task,
  'log' | 'level' | 'checkout' | 'worktree' | 'owner' | 'conversation' | 'requirements'
> & {
  steps: number;
  requirements: { id: string; text: string; implementedBy: string[]; validatedBy: string[]; command?: string }[];
};

export function viewOf({ log, requirements, ...whole }: Task): TaskView {
  const { level: _level, checkout: _checkout, worktree: _worktree, owner: _owner, conversation: _id, ...task } = whole;
  const targets = (evidence: { target: string }[]): string[] => evidence.map(({ target }) => target);
  return {
    ...task,
    steps: log.steps,
    requirements: requirements.map((it) => ({
      ...it,
      implementedBy: targets(it.implementedBy),
      validatedBy: targets(it.validatedBy),
    })),
  };
}
