import type { InputOf, OutputOf } from '../../../engine/operations';
import { count } from '../../../text/plural';
import { button, card, element, redraw } from './dom';
import type { Page } from './page';
import { run } from './transport';

type Status = OutputOf<'task.status'>;
type Task = NonNullable<Status['task']>;

interface Actions {
  update(change: InputOf<'task.update'>): void;
  compress(): void;
}

const STEPS_SHOWN = 20;

export const taskPage: Page = {
  title: 'Task',
  mount(container, attempt) {
    let shown = '';
    const refresh = async (): Promise<void> => {
      const status = await run('task.status', { steps: STEPS_SHOWN });
      if (JSON.stringify(status) === shown) return;
      shown = JSON.stringify(status);
      redraw(
        container,
        budgetCard(status),
        element('div', { class: 'columns' }, taskCard(status, actions), sectionsCard(status, actions)),
        stepsCard(status),
      );
    };
    const actions: Actions = {
      update: (change) => attempt(() => run('task.update', change).then(refresh)),
      compress: () => attempt(() => run('compress', {}).then(refresh)),
    };
    return refresh;
  },
};

function bar(share: number, className: string): HTMLElement {
  const fill = element('div', { class: `fill ${className}` });
  fill.style.width = `${Math.min(100, share)}%`;
  return element('div', { class: 'bar' }, fill);
}

function budgetCard({ tokens, task, files }: Status): HTMLElement {
  const text = `${tokens.used.toLocaleString('en')} of ${count(tokens.budget, 'token')} (${tokens.percent}%)`;
  const meter = bar(tokens.percent, tokens.level);
  const attributes = {
    role: 'meter',
    'aria-label': 'Token use',
    'aria-valuenow': String(Math.min(100, tokens.percent)),
    'aria-valuetext': text,
  };
  for (const [name, value] of Object.entries(attributes)) meter.setAttribute(name, value);
  const facts = [
    count(task?.steps ?? 0, 'step'),
    count(files, 'file'),
    task?.snapshot ? `snapshot ${task.snapshot}` : 'no snapshot yet',
  ];
  return card(
    'Briefing',
    meter,
    element(
      'p',
      { class: 'spread' },
      element('strong', {}, text),
      element('span', { class: 'quiet' }, facts.join(' · ')),
    ),
  );
}

function taskCard({ task, unmet }: Status, actions: Actions): HTMLElement {
  if (!task)
    return card(
      'Active task',
      element(
        'p',
        { class: 'quiet' },
        'No task is active. Start one with ',
        element('code', {}, 'ai-context start --goal "…"'),
        ', or let your agent.',
      ),
    );
  const row = (state: string, text: string, end?: Node | false): HTMLElement =>
    element(
      'li',
      { class: state },
      element('span', { class: `tag ${state}` }, state),
      element('span', { class: 'text' }, text),
      end,
    );
  const markDone = (
    kind: 'subtask' | 'blocker' | 'question',
    { id, text }: Task['decisions' | 'blockers' | 'subtasks'][number],
  ): Node =>
    button(`done-${id}`, 'Mark Done', () => actions.update({ kind, id, status: 'done', task: task.id }), {
      'aria-label': `Mark Done: ${text}`,
    });
  const list = (title: string, rows: HTMLElement[]): Node[] =>
    rows.length ? [element('h3', {}, title), element('ul', {}, ...rows)] : [];
  const open = (kind: 'blocker' | 'question'): HTMLElement[] =>
    task[`${kind}s`]
      .filter(({ status }) => status === 'open')
      .map((it) => row(kind === 'blocker' ? 'blocked' : 'open', it.text, markDone(kind, it)));
  const requirements = task.requirements.map(({ id, text }) => {
    const problems = unmet.find((it) => it.id === id)?.problems;
    return row(problems ? 'open' : 'met', text, problems && element('span', { class: 'quiet' }, problems.join('; ')));
  });
  return card(
    'Active task',
    element('p', { class: 'goal' }, task.goal),
    ...list(
      'Subtasks',
      task.subtasks.map((it) => row(it.status, it.text, it.status !== 'done' && markDone('subtask', it))),
    ),
    ...list('Requirements', requirements),
    ...list(
      'Scope',
      task.scope.map((pattern) => row('scope', pattern)),
    ),
    ...list('Blockers', open('blocker')),
    ...list('Questions', open('question')),
  );
}

function sectionsCard({ tokens, task }: Status, actions: Actions): HTMLElement {
  const largest = Math.max(...tokens.sections.map((section) => section.tokens));
  const rows = tokens.sections.map(({ name, tokens: used }) =>
    element(
      'tr',
      {},
      element('th', { scope: 'row' }, name),
      element('td', { class: 'wide' }, bar((100 * used) / largest, 'neutral')),
      element('td', {}, used.toLocaleString('en')),
    ),
  );
  return card(
    'Tokens by section',
    element('table', {}, ...rows),
    task && button('compress', 'Compress', () => actions.compress()),
  );
}

function stepsCard({ steps }: Status): HTMLElement {
  const rows = steps.toReversed().map(({ number, at, kind, text }) => {
    const time = element('time', { datetime: at, class: 'quiet' }, new Date(at).toLocaleTimeString());
    return element(
      'li',
      {},
      element('span', { class: 'quiet number' }, String(number)),
      element('span', { class: `tag ${kind}` }, kind),
      element('span', { class: 'text' }, text),
      time,
    );
  });
  return card(
    'Last steps',
    rows.length ? element('ul', {}, ...rows) : element('p', { class: 'quiet' }, 'Nothing is logged yet.'),
  );
}
