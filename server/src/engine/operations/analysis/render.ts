import type { AnalysisReport } from '../../../knowledge/providers/analysis';
import { escapeMarkdown } from '../../../text/markdown';
import { count } from '../../../text/plural';

export function failureOf({ provider, problem }: AnalysisReport): string {
  return `The analysis by ${provider} failed, and nothing was recorded. ${problem}`;
}

export function renderAnalysis(report: AnalysisReport): string {
  const { provider, status, added, dropped } = report;
  if (status === 'failed') return escapeMarkdown(failureOf(report));
  if (status === 'unchanged')
    return `The code is as ${escapeMarkdown(provider)} last saw it, so it was not asked again.`;
  return [
    `Recorded ${count(added.length, 'claim')} from ${escapeMarkdown(provider)}.`,
    ...dropped.map(({ claim, reason }) => `- Dropped "${escapeMarkdown(claim)}": ${escapeMarkdown(reason)}`),
  ].join('\n');
}
