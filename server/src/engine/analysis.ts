import * as z from 'zod';
import type { AnalysisReport } from '../knowledge/providers/analysis';
import { allowedProviders, NO_CONSENT } from '../knowledge/providers/consent';
import type { CallOptions } from '../model/progress';
import type { AnalysisProvider } from '../model/providers';
import { escapeMarkdown } from '../text/markdown';
import { count } from '../text/plural';
import type { Engine } from './engine';
import type { IndexReport } from './index-report';
import { checkoutOf } from './knowledge';

export const analysisField = z
  .boolean()
  .default(true)
  .describe('Ask the model that ai-context.yaml names, if you have allowed it.');

/** Follows a finished index with the analysis that the configuration asks for and the user allows. */
export async function withConfiguredAnalysis(
  engine: Engine,
  report: IndexReport,
  call: CallOptions,
): Promise<IndexReport> {
  if (engine.project.config.analysis.provider !== 'anthropic') return report;
  const providers = await allowedProviders(engine.project, await engine.state());
  if (!providers) return { ...report, warnings: [...report.warnings, NO_CONSENT] };
  return withAnalysis(engine, report, providers.analysis, { ...call, skipUnchanged: true });
}

export async function withAnalysis(
  engine: Engine,
  report: IndexReport,
  provider: AnalysisProvider,
  options: CallOptions & { skipUnchanged?: boolean } = {},
): Promise<IndexReport> {
  const { analyze } = await import('../knowledge/providers/analysis');
  const analysis = await analyze(await checkoutOf(engine, options), provider, options);
  return {
    ...report,
    analysis,
    warnings: [...report.warnings, ...(analysis.status === 'failed' ? [failureOf(analysis)] : [])],
  };
}

function failureOf({ provider, problem }: AnalysisReport): string {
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
