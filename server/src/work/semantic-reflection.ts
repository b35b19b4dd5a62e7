import { messageOf } from '../model/errors';
import type { ProposedEntry, ReflectionProvider } from '../model/providers';
import { redactSecrets } from '../text/redact';
import type { ReflectionReport } from './reflection';

const MAX_CONTEXT = 40_000;

export interface Judged {
  report: ReflectionReport;
  learned: ProposedEntry[];
  /** Why the provider gave no answers. */
  problem?: string;
}

/** Lets a provider fill the open answers. It can overrule none that the machine gave. */
export async function judgeReflection(
  report: ReflectionReport,
  provider: ReflectionProvider,
  notes: string,
  signal?: AbortSignal,
): Promise<Judged> {
  const open = report.items.filter(({ answer }) => answer === null);
  const known = report.items
    .filter(({ answer }) => answer !== null)
    .map(({ question, answer, details }) => `${question} ${answer ? 'Yes' : 'No'}. ${details.join('; ')}`);
  const context = redactSecrets(
    [`Goal: ${report.goal ?? 'not stated'}`, notes, ...known, ...report.changes].join('\n'),
  ).slice(0, MAX_CONTEXT);
  try {
    const answers = open.length
      ? await provider.reflect({ questions: open.map(({ id, question }) => ({ id, question })), context, signal })
      : [];
    const valid = answers.filter((it) => open.some(({ id }) => id === it?.id));
    const items = report.items.map((item) => {
      const given = valid.find(({ id }) => id === item.id);
      return typeof given?.answer === 'boolean'
        ? { ...item, answer: given.answer, reason: String(given.reason ?? ''), answeredBy: provider.name }
        : item;
    });
    return {
      report: { ...report, items, ok: items.every(({ answer }) => answer !== false) },
      learned: valid.flatMap(({ learned = [] }) => learned),
    };
  } catch (error) {
    signal?.throwIfAborted();
    return { report, learned: [], problem: `${provider.name} gave no answers: ${messageOf(error)}` };
  }
}
