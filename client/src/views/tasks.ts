import type { OutputOf } from '../../../server/src/hosts/lsp/protocol';
import type { Context } from '../context';
import type { TreeNode, View } from './tree';

type Task = OutputOf<'task.list'>['items'][number];

async function itemNodes({ server }: Context, task: Task): Promise<TreeNode[]> {
  const { unmet } = await server.run('task.status', { task: task.id, steps: 0 });
  const checkable = (kind: 'subtask' | 'blocker' | 'question', undone: 'todo' | 'open', icon?: string): TreeNode[] =>
    task[`${kind}s`].map(({ id, text, status }) => ({
      label: text,
      key: id,
      icon,
      description: kind !== 'subtask' ? kind : status === 'active' || status === 'blocked' ? status : undefined,
      checkbox: {
        checked: status === 'done',
        set: (checked) => server.run('task.update', { task: task.id, kind, id, status: checked ? 'done' : undone }),
      },
    }));
  const requirements = task.requirements.map(({ id, text }): TreeNode => {
    const problems = unmet.find((it) => it.id === id)?.problems.join('; ');
    const look = problems ? { icon: 'circle-large-outline' } : { icon: 'pass', colour: 'testing.iconPassed' };
    return {
      label: text,
      key: id,
      description: problems ?? 'met',
      contextValue: task.here && task.status === 'active' ? 'requirement' : undefined,
      ...look,
    };
  });
  const scope = task.scope.map((pattern) => ({ label: pattern, icon: 'filter', description: 'in scope' }));
  return [
    ...checkable('subtask', 'todo'),
    ...requirements,
    ...checkable('blocker', 'open', 'error'),
    ...checkable('question', 'open', 'question'),
    ...scope,
  ];
}

export const tasksView: View = {
  id: 'aiContext.tasks',
  async roots(context) {
    const { items, problems } = await context.server.run('task.list', {});
    const tasks = items.map((task): TreeNode => {
      const isActive = task.here && task.status === 'active';
      return {
        label: task.goal,
        key: task.id,
        description: isActive || task.status !== 'active' ? task.status : 'in another worktree',
        icon: isActive ? 'play-circle' : 'debug-pause',
        contextValue: isActive ? 'task-active' : 'task-paused',
        expanded: isActive,
        children: () => itemNodes(context, task),
      };
    });
    return [...problems.map((label) => ({ label, icon: 'warning' })), ...tasks];
  },
};
