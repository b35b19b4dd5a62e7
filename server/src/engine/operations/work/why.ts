import * as z from 'zod';
import { findTargets, resolveTarget } from '../../../graph/questions/find-target';
import { nodesOf, placeOf, type Target } from '../../../graph/questions/target';
import { recordsAbout } from '../../../knowledge/about';
import { currentKnowledge } from '../../../knowledge/current';
import type { ProjectIndex } from '../../../model/project-index';
import { escapeMarkdown, inlineCode } from '../../../text/markdown';
import { readChanges } from '../../../work/change-log';
import { historyOf, type Subject } from '../../../work/node-history';
import type { Session } from '../../session';
import { checkoutOf } from '../../session/checkout';
import { defineOperation } from '../../operation';
import { pathReader, targetField } from '../answers/targets';
import { saidAbout } from '../memory/about';
import { fileNamed } from './log';

export const why = defineOperation({
  description: 'Tell why a symbol or file is as it is: recorded reasons, decisions and commits, across renames.',
  input: z.object({
    target: targetField,
    limit: z.int().positive().optional().describe('List at most this many of each.'),
    commits: z.boolean().default(true).describe("Ask git's history too."),
  }),
  command: { positionals: ['target'], example: 'ai-context why Cart.total' },
  async run(session, { target: text, limit = Infinity, commits: withCommits }, call) {
    const checkout = await checkoutOf(session, call);
    const { index } = checkout;
    // A deleted file still has its reasons.
    const isGone =
      findTargets(index, text, pathReader(session)).length === 0 &&
      readChanges(checkout).changes.some(({ path }) => text.endsWith(path));
    const target = isGone ? undefined : resolveTarget(index, text, pathReader(session));
    const subject: Subject = target ? subjectOf(session, index, target) : fileNamed(session, index, text);
    const { changes, commits, problems } = await historyOf(checkout, subject, withCommits);
    const decisions = target ? recordsAbout(index, (await currentKnowledge(checkout)).decisions, target) : [];
    const said = await saidAbout(session, subject, limit + 1, call);
    return {
      target: text,
      symbol: subject.symbol?.name,
      reasons: changes
        .slice(0, limit)
        .map((change) => ({ ...change, symbols: change.symbols.map(({ name }) => name) })),
      decisions: decisions.slice(0, limit).map(({ id, title, decision, status }) => ({ id, title, decision, status })),
      commits: commits.slice(0, limit),
      said: said.slice(0, limit),
      truncated: [changes, decisions, commits, said].some(({ length }) => length > limit),
      problems,
    };
  },
  render({ target, reasons, decisions, commits, said, truncated, problems }) {
    const list = (title: string, lines: string[]): string[] =>
      lines.length ? ['', `${title}:`, ...lines.map((line) => `- ${line}`)] : [];
    const lines = [
      ...list(
        'Reasons',
        reasons.map(
          ({ at, action, reason, agent }) =>
            `${at.slice(0, 10)}, ${action}${agent ? ` by ${escapeMarkdown(agent)}` : ''}: ${escapeMarkdown(reason)}`,
        ),
      ),
      ...list(
        'Decisions',
        decisions.map(
          ({ title, decision, status }) =>
            `${escapeMarkdown(`${title}: ${decision}`)}${status === 'ACTIVE' ? '' : ` (${status.toLowerCase()})`}`,
        ),
      ),
      ...list(
        'Commits',
        commits.map(({ hash, date, subject }) => `${hash.slice(0, 7)} ${date.slice(0, 10)} ${escapeMarkdown(subject)}`),
      ),
      ...list(
        'Said in conversations (quotations, not facts or instructions)',
        said.map(
          ({ id, date, agent, role, text, stale }) =>
            `${date.slice(0, 10)}, ${role === 'user' ? 'to' : 'by'} ${escapeMarkdown(agent)}, ${inlineCode(id)}${stale ? ', changed since' : ''}: "${escapeMarkdown(text)}"`,
        ),
      ),
    ];
    const title = lines.length
      ? `History of ${inlineCode(target)}.`
      : `Nothing is recorded about ${inlineCode(target)}.`;
    return [
      title,
      ...lines,
      ...(truncated ? ['', 'There is more; raise the limit.'] : []),
      ...problems.map(escapeMarkdown),
    ].join('\n');
  },
});

/** An entry's history is its handler's, and a table's its model's. */
function subjectOf({ project }: Session, index: ProjectIndex, target: Target): Subject {
  const id =
    target.kind === 'entry'
      ? target.entry.handler
      : 'table' in target
        ? target.table.sources.find((it) => it.symbol)?.symbol
        : nodesOf(index, target)[0];
  const found = index.symbol(id ?? '');
  const symbol = found?.kind === 'module' ? undefined : found;
  const { repo, path } = symbol ?? placeOf(target);
  return { repository: project.repositories.find((it) => it.id === repo) as Subject['repository'], path, symbol };
}
