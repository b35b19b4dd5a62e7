import * as z from 'zod';
import { escapeMarkdown, inlineCode } from '../../../text/markdown';
import { count } from '../../../text/plural';
import { totalTokens } from '../../../work/briefing-sections';
import { LEVELS } from '../../../work/task-tracker';
import { unmetRequirements } from '../../../work/requirements';
import { STEPS_AT_HAND, TaskStore } from '../../../work/task-store';
import { pageNote, pageOf, pagingFields } from '../answers/lists';
import { defineOperation } from '../../operation';
import { trackerOf, taskField, type TaskView, viewOf } from './fields';

export const taskStatus = defineOperation({
  description: "Show a task's progress, its token use and its last steps.",
  input: z.object({
    task: taskField,
    steps: z.int().min(0).max(STEPS_AT_HAND).default(10).describe('How many steps to list.'),
  }),
  command: { example: 'ai-context task status' },
  async run(session, { task: id, steps }, call) {
    const tracker = await trackerOf(session, call);
    const task = await tracker.read(id);
    const sections = tracker.sections(task);
    const used = totalTokens(sections);
    const percent = Math.round((100 * used) / tracker.budget);
    const level: 'green' | 'amber' | 'red' = percent >= LEVELS[2] ? 'red' : percent >= LEVELS[0] ? 'amber' : 'green';
    const unmet = task ? await unmetRequirements(tracker.checkout, task) : [];
    const { subtasks = [], requirements = [], log } = task ?? {};
    return {
      task: task && viewOf(task),
      progress: {
        subtasks: { done: subtasks.filter(({ status }) => status === 'done').length, total: subtasks.length },
        requirements: { done: requirements.length - unmet.length, total: requirements.length },
      },
      unmet,
      tokens: {
        used,
        budget: tracker.budget,
        percent,
        level,
        sections: sections.map(({ name, tokens }) => ({ name, tokens })),
      },
      files:
        Object.keys(log?.files ?? {}).length + Object.values(log?.folders ?? {}).reduce((sum, files) => sum + files, 0),
      steps: steps ? (log?.recent.slice(-steps) ?? []) : [],
    };
  },
  render({ task, progress, unmet, tokens, files, steps }) {
    if (!task) return 'No task is active here. Start one with a goal, or resume one.';
    const share = ({ done, total }: { done: number; total: number }): string => `${done} of ${total}`;
    return [
      `${task.id} (${task.status}): ${escapeMarkdown(task.goal)}`,
      `Subtasks ${share(progress.subtasks)} done, requirements ${share(progress.requirements)} met; ${count(task.steps, 'step')}, ${count(files, 'file')}.`,
      `Briefing: ${tokens.used} of ${tokens.budget} tokens (${tokens.percent}%), snapshot ${task.snapshot}.`,
      ...unmet.map(({ id, problems }) => `- ${id}: ${escapeMarkdown(problems.join('; '))}`),
      ...task.blockers
        .filter(({ status }) => status === 'open')
        .map(({ id, text }) => `- ${id} blocks: ${escapeMarkdown(text)}`),
      ...(steps.length
        ? ['', 'Last steps:', ...steps.map(({ number, text }) => `${number}. ${escapeMarkdown(text)}`)]
        : []),
    ].join('\n');
  },
});

export const taskList = defineOperation({
  description: 'List the open tasks of all worktrees, the latest first.',
  input: z.object({ all: z.boolean().default(false).describe('Completed ones too.'), ...pagingFields }),
  command: { example: 'ai-context task list --all' },
  async run(session, { all, ...paging }) {
    const store = new TaskStore(await session.state(), session.project.root);
    const { tasks, problems } = store.list(all);
    const items = tasks.map((task) => ({ ...viewOf(task), here: store.place.holds(task) }));
    return { ...pageOf(items, paging), problems };
  },
  render: (page) =>
    [
      ...page.items.map(
        ({ id, status, here, goal }) =>
          `- ${id} (${status}${status === 'active' && !here ? ' in another worktree' : ''}): ${escapeMarkdown(goal)}`,
      ),
      ...(page.total ? pageNote(page) : ['No tasks.']),
      ...page.problems.map(escapeMarkdown),
    ].join('\n'),
});

export const taskShow = defineOperation({
  description: 'Show all of a task, and where its full log is.',
  input: z.object({ id: taskField }),
  command: { positionals: ['id'], example: 'ai-context task show' },
  async run(session, { id }, { owner }) {
    const store = new TaskStore(await session.state(), session.project.root, owner);
    const task = store.require(id ?? store.visible()?.id);
    return { ...viewOf(task), logFile: store.logPath(task) };
  },
  render: (task) =>
    [
      `# ${escapeMarkdown(task.goal)}`,
      `${task.id}, ${task.status}`,
      ...itemLines(task),
      '',
      `Log: ${inlineCode(task.logFile)}`,
    ].join('\n'),
});

function itemLines(task: TaskView): string[] {
  const list = (title: string, lines: string[]): string[] =>
    lines.length ? ['', `## ${title}`, ...lines.map((line) => `- ${escapeMarkdown(line)}`)] : [];
  const plain = (items: { id: string; text: string; status?: string; answer?: string }[]): string[] =>
    items.map(
      ({ id, text, status, answer }) => `${id}${status ? ` (${status})` : ''}: ${text}${answer ? ` → ${answer}` : ''}`,
    );
  const traced = task.requirements.map(({ id, text, implementedBy, validatedBy, command }) => {
    return `${id}: ${text}; code: ${implementedBy.join(', ') || 'none'}; validated by: ${[...validatedBy, ...(command ? [command] : [])].join(', ') || 'nothing'}`;
  });
  return [
    ...list('Requirements', traced),
    ...list('Subtasks', plain(task.subtasks)),
    ...list('Blockers', plain(task.blockers)),
    ...list('Questions', plain(task.questions)),
    ...list('Decisions', plain(task.decisions)),
    ...list('Checkpoints', plain(task.checkpoints)),
    ...list('Scope', task.scope),
    ...list(
      'Sessions',
      task.sessions.map(({ startedAt, agent, summary }) => [startedAt, agent, summary].filter(Boolean).join(', ')),
    ),
  ];
}
