import * as z from 'zod';
import { escapeMarkdown } from '../../text/markdown';
import { count } from '../../text/plural';
import { type CheckResult, runChecks } from '../doctor';
import { defineOperation } from '../operation';

export const doctor = defineOperation({
  description: 'Check the project, its index and its instruction block, and say how to mend what is wrong.',
  input: z.object({
    fix: z.boolean().default(false).describe('Mend what is safe to mend: the index, a dead lock, an outdated block.'),
  }),
  command: { example: 'ai-context doctor --fix' },
  writes: true,
  async run(session, { fix }, call) {
    const checks = await runChecks(session, fix, call);
    return { ok: checks.every(({ status }) => status !== 'fail'), checks };
  },
  render: ({ checks }) => [...checks.map(renderCheck), '', summaryOf(checks)].join('\n'),
  failed: ({ ok }) => !ok,
});

function renderCheck({ status, message, fixed }: CheckResult): string {
  const label = status === 'ok' ? 'ok' : `**${status}**`;
  return `- ${label}${fixed ? ' (fixed)' : ''}: ${escapeMarkdown(message)}`;
}

function summaryOf(checks: CheckResult[]): string {
  const problems = checks.filter(({ status }) => status !== 'ok');
  const fixable = problems.filter((check) => check.fixable).length;
  if (problems.length === 0) return 'All is well.';
  return `${count(problems.length, 'problem')}${fixable ? `; \`ai-context doctor --fix\` mends ${fixable}` : ''}.`;
}
