import * as vscode from 'vscode';
import type { OutputOf } from '../../../server/src/engine/operations';
import type { Command } from '../commands/command';
import type { Context } from '../context';
import { count, literal } from '../text';
import type { TreeNode } from '../views/tree';
import { showDashboard } from './dashboard';
import { showRequirementForm, showTaskForm } from './forms';

const startTask: Command = {
  id: 'aiContext.startTask',
  run: (context, goal?: unknown) =>
    typeof goal === 'string' ? context.server.run('start', { goal }) : showTaskForm(context),
};

async function activeTask({ server }: Context): Promise<OutputOf<'task.list'>['items'][number]> {
  const task = (await server.run('task.list', {})).items.find(({ here, status }) => here && status === 'active');
  if (!task) throw new Error('No task is active here. Start one, or resume one.');
  return task;
}

const editTask: Command = {
  id: 'aiContext.editTask',
  run: async (context) => showTaskForm(context, await activeTask(context)),
};

const traceRequirement: Command = {
  id: 'aiContext.traceRequirement',
  run: async (context, { key = '' }: TreeNode) => showRequirementForm(context, await activeTask(context), key),
};

const addSubtask: Command = {
  id: 'aiContext.addSubtask',
  async run({ server }, node?: TreeNode) {
    const text = await vscode.window.showInputBox({ title: 'Add a Subtask' });
    if (text?.trim()) await server.run('task.update', { kind: 'subtask', text, task: node?.key });
  },
};

const pauseTask: Command = { id: 'aiContext.pauseTask', run: ({ server }) => server.run('pause', {}) };

const resumeTask: Command = {
  id: 'aiContext.resumeTask',
  run: ({ server }, node?: TreeNode) => server.run('resume', { id: node?.key }),
};

const completeTask: Command = {
  id: 'aiContext.completeTask',
  async run({ server }, node?: TreeNode) {
    const { goal, findings } = await server.run('task.complete', { id: node?.key });
    const errors = findings.filter(({ severity }) => severity === 'error');
    if (errors[0])
      void vscode.window.showWarningMessage(
        literal(`The task is completed, but its review finds ${count(errors.length, 'error')}: ${errors[0].message}`),
      );
    vscode.window.setStatusBarMessage(`$(pass) Completed: ${literal(goal)}`, 5000);
  },
};

const DOUBLE_CLICK_MS = 600;
let lastClickAt = 0;

/** The first of two clicks on a row's button puts another button under the pointer. */
function oncePerClick(command: Command): Command {
  return {
    ...command,
    run(context, ...args) {
      const isFromRow = typeof args[0] === 'object';
      if (isFromRow && Date.now() - lastClickAt < DOUBLE_CLICK_MS) return undefined;
      if (isFromRow) lastClickAt = Date.now();
      return command.run(context, ...args);
    },
  };
}

export const WORK_COMMANDS: Command[] = [
  startTask,
  traceRequirement,
  showDashboard,
  ...[addSubtask, editTask, pauseTask, resumeTask, completeTask].map(oncePerClick),
];
