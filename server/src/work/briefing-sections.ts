import type { Evidence } from '../model/evidence';
import { splitFileKey } from '../model/ids';
import type { KnowledgeEntry } from '../model/knowledge';
import type { Project, Stack } from '../model/project';
import type { Task } from '../model/work';
import { escapeMarkdown, inlineCode } from '../text/markdown';
import { count } from '../text/plural';
import { estimateTokens } from '../text/tokens';
import { evidenceOf, lacks } from './requirements';

/** What a briefing says besides the task. */
export interface Background {
  project: Project;
  stacks: { repo: string; stack: Stack }[];
  constraints: KnowledgeEntry[];
}

export interface Section {
  name: string;
  lines: string[];
  tokens: number;
}

const TITLES = {
  project: 'Project',
  goal: 'Goal',
  constraints: 'Constraints',
  requirements: 'Open requirements',
  blockers: 'Blockers',
  subtasks: 'Subtasks',
  questions: 'Open questions',
  decisions: 'Decisions',
  files: 'Files touched',
  steps: 'Steps',
};
export type Name = keyof typeof TITLES;

const MAX_ANSWERS = 8;

type EvidenceTest = (evidence: Evidence) => boolean;

export function sectionsOf(background: Background, task: Task | undefined, isOutdated: EvidenceTest): Section[] {
  const { offLimits } = background.project.config;
  const lines: Partial<Record<Name, string[]>> = {
    project: projectLines(background),
    constraints: [
      ...(offLimits.length ? [`Off limits: ${offLimits.map(inlineCode).join(', ')}`] : []),
      ...(task?.scope.length ? [`Scope: ${task.scope.map(inlineCode).join(', ')}`] : []),
      ...background.constraints.map(
        ({ claim, status }) => escapeMarkdown(claim) + (status === 'STALE' ? ' (stale)' : ''),
      ),
    ],
    ...(task && taskLines(task, background.project.repositories.length > 1, isOutdated)),
  };
  return (Object.keys(TITLES) as Name[]).flatMap((name) => {
    const own = lines[name]?.map((line) => `- ${line}`) ?? [];
    return own.length ? [{ name, lines: own, tokens: cost([heading(name), ...own]) }] : [];
  });
}

function projectLines({ project, stacks }: Background): string[] {
  const { keyPaths, conventions } = project.config;
  const pairs = (entries: object): string[] =>
    Object.entries(entries).flatMap(([name, value]) =>
      value ? [`${escapeMarkdown(name)} ${inlineCode(String(value))}`] : [],
    );
  return [
    ...stacks.map(({ repo, stack }) => {
      const parts = escapeMarkdown([...stack.languages, ...stack.frameworks].join(', '));
      return [`${escapeMarkdown(stacks.length > 1 ? repo : project.name)}: ${parts}`, ...pairs(stack.commands)].join(
        '; ',
      );
    }),
    ...(Object.keys(keyPaths).length ? [`Key paths: ${pairs(keyPaths).join(', ')}`] : []),
    ...conventions.map(escapeMarkdown),
  ];
}

function taskLines(task: Task, withRepository: boolean, isOutdated: EvidenceTest): Partial<Record<Name, string[]>> {
  const { log } = task;
  const item = ({ id, text }: { id: string; text: string }, note = ''): string =>
    `${id}${note && ` (${note})`}: ${escapeMarkdown(text)}`;
  const place = (key: string): string => inlineCode(withRepository ? key : splitFileKey(key).path || '.');
  const done = task.subtasks.filter(({ status }) => status === 'done').length;
  const summary = task.sessions.findLast((it) => it.summary)?.summary;
  const checkpoint = task.checkpoints.at(-1)?.text;
  const earlier = (amount: number, noun: string): string[] =>
    amount ? [`${count(amount, `earlier ${noun}`)}, kept in full with the task`] : [];
  return {
    goal: [
      `${escapeMarkdown(task.goal)} (${task.id}, ${task.status})`,
      ...(summary ? [`Last session: ${escapeMarkdown(summary)}`] : []),
      ...(checkpoint ? [`Last checkpoint: ${escapeMarkdown(checkpoint)}`] : []),
    ],
    requirements: task.requirements.flatMap((it) => {
      const stale = evidenceOf(it)
        .filter(isOutdated)
        .map(({ target }) => inlineCode(target));
      const problems = [...lacks(it), ...(stale.length ? [`stale evidence: ${stale.join(' ')}`] : [])];
      return problems.length ? [item(it, problems.join(', '))] : [];
    }),
    blockers: task.blockers.filter(({ status }) => status === 'open').map((it) => item(it)),
    subtasks: [
      ...['active', 'blocked', 'todo'].flatMap((wanted) =>
        task.subtasks.filter(({ status }) => status === wanted).map((it) => item(it, wanted)),
      ),
      ...(done ? [`${done} of ${task.subtasks.length} done`] : []),
    ],
    questions: task.questions.filter(({ status }) => status === 'open').map((it) => item(it)),
    decisions: [
      ...earlier(log.compressed.decisions, 'decision'),
      ...[...task.blockers, ...task.questions]
        .flatMap((it) => (it.status === 'done' && it.answer ? `${item(it)} → ${escapeMarkdown(it.answer)}` : []))
        .slice(-MAX_ANSWERS),
      ...task.decisions.slice(log.compressed.decisions).map((it) => item(it)),
    ],
    files: [
      ...Object.entries(log.folders).map(([folder, files]) => `${place(folder)}: ${count(files, 'earlier file')}`),
      ...Object.entries(log.files)
        .sort(([, a], [, b]) => a.step - b.step)
        .map(([key, { note, logged }]) => `${place(key)}: ${logged ? escapeMarkdown(note) : 'changed, not logged'}`),
    ],
    steps: [
      ...earlier(log.compressed.steps, 'step'),
      ...log.recent
        .filter(({ number }) => number > log.compressed.steps)
        .map(({ number, text }) => `${number}: ${escapeMarkdown(text)}`),
    ],
  };
}

export function heading(name: string): string {
  return `\n## ${TITLES[name as Name]}`;
}

export function cost(lines: string[]): number {
  return lines.reduce((sum, line) => sum + estimateTokens(`${line}\n`), 0);
}

export function totalTokens(sections: readonly Section[]): number {
  return sections.reduce((sum, { tokens }) => sum + tokens, 0);
}
