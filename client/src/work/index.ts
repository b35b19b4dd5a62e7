import * as vscode from 'vscode';
import type { Command } from '../commands/command';
import { literal } from '../text';
import type { TreeNode } from '../views/tree';
import { showDashboard } from './dashboard';

const startTask: Command = {
  id: 'aiContext.startTask',
  async run({ server }, given?: string) {
    const goal =
      given ?? (await vscode.window.showInputBox({ title: 'Start a Task', prompt: 'What is to be achieved?' }));
    return goal?.trim() ? server.run('start', { goal }) : undefined;
  },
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
    const { goal } = await server.run('task.complete', { id: node?.key });
    vscode.window.setStatusBarMessage(`$(pass) Completed: ${literal(goal)}`, 5000);
  },
};

export const WORK_COMMANDS: Command[] = [startTask, addSubtask, pauseTask, resumeTask, completeTask, showDashboard];
