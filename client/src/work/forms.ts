import type { OutputOf } from '../../../server/src/engine/operations';
import type { Context } from '../context';
import type { Field } from '../form/model';
import { linesOf, showForm } from '../form/panel';

type Task = OutputOf<'task.list'>['items'][number];

const texts = (items: readonly { text: string }[] = []): string => items.map(({ text }) => text).join('\n');

/** Starts a task, or changes one. An item whose line is gone is dropped. */
export function showTaskForm(context: Context, task?: Task): void {
  const { server } = context;
  const fields: Field[] = [
    { name: 'goal', label: 'Goal', kind: 'line', value: task?.goal, required: true },
    {
      name: 'requirements',
      label: 'Requirements',
      hint: 'What must hold before it is done, one on each line.',
      kind: 'list',
      value: texts(task?.requirements),
    },
    {
      name: 'subtasks',
      label: 'Subtasks',
      hint: 'One on each line, in order.',
      kind: 'list',
      value: texts(task?.subtasks),
    },
    {
      name: 'scope',
      label: 'Scope',
      hint: 'The paths, globs or symbols that may change, one on each line. With none, all may.',
      kind: 'list',
      value: task?.scope.join('\n'),
    },
  ];
  // After a failure the form is sent again, and must not start a second task.
  let id = task?.id;
  showForm(
    context,
    { title: task ? 'Edit the Task' : 'Start a Task', action: task ? 'Save' : 'Start', fields },
    async (values) => {
      const goal = values.goal ?? '';
      id ??= (await server.run('start', { goal })).id;
      const now = await server.run('task.show', { id });
      if (goal !== now.goal) await server.run('task.update', { kind: 'task', id, text: goal });
      for (const kind of ['requirement', 'subtask'] as const) {
        const wanted = linesOf(values[`${kind}s`]);
        // What an agent has added since the form was opened stays.
        const removed = (task?.[`${kind}s`] ?? []).filter(
          (it) => !wanted.includes(it.text) && !now.dropped?.includes(it.id),
        );
        for (const item of removed) await server.run('task.update', { task: id, kind, id: item.id, status: 'dropped' });
        for (const text of wanted.filter((it) => !now[`${kind}s`].some((item) => item.text === it)))
          await server.run('task.update', { task: id, kind, text });
      }
      const targets = linesOf(values.scope);
      // A task's scope can be replaced, but not taken away: this one holds everything.
      const scope = targets.length > 0 || now.scope.length === 0 ? targets : ['**'];
      if (scope.join('\n') !== now.scope.join('\n'))
        await server.run('scope.declare', { targets: scope, replace: true });
    },
  );
}

export function showRequirementForm(context: Context, task: Task, id: string): void {
  const requirement = task.requirements.find((it) => it.id === id);
  const fields: Field[] = [
    { name: 'text', label: 'Requirement', kind: 'text', value: requirement?.text, required: true },
    {
      name: 'code',
      label: 'Implemented by',
      hint: 'Files or path#Symbol, one on each line.',
      kind: 'list',
      value: requirement?.implementedBy.join('\n'),
    },
    {
      name: 'tests',
      label: 'Validated by',
      hint: 'Its tests, one on each line.',
      kind: 'list',
      value: requirement?.validatedBy.join('\n'),
    },
    { name: 'command', label: 'Or by a command that has passed', kind: 'line', value: requirement?.command },
  ];
  showForm(context, { title: 'Trace a Requirement', action: 'Save', fields }, ({ text, code, tests, command }) =>
    context.server.run('task.update', {
      task: task.id,
      kind: 'requirement',
      id,
      text,
      implementedBy: linesOf(code),
      validatedBy: linesOf(tests),
      command: command?.trim() || undefined,
    }),
  );
}
