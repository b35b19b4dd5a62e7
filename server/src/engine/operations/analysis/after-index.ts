import * as z from 'zod';
import { allowedProviders, NO_CONSENT } from '../../../knowledge/providers/consent';
import type { CallOptions } from '../../../model/progress';
import type { AnalysisProvider } from '../../../model/providers';
import type { Session } from '../../session';
import { checkoutOf } from '../../session/checkout';
import type { IndexReport } from '../indexing/report';
import { failureOf } from './render';

export const analysisField = z
  .boolean()
  .default(true)
  .describe('Ask the model that ai-context.yaml names, if you have allowed it.');

/** Follows a finished index with the analysis that the configuration asks for and the user allows. */
export async function withConfiguredAnalysis(
  session: Session,
  report: IndexReport,
  call: CallOptions,
): Promise<IndexReport> {
  if (session.project.config.analysis.provider !== 'anthropic') return report;
  const providers = await allowedProviders(session.project, await session.state());
  if (!providers) return { ...report, warnings: [...report.warnings, NO_CONSENT] };
  return withAnalysis(session, report, providers.analysis, { ...call, skipUnchanged: true });
}

export async function withAnalysis(
  session: Session,
  report: IndexReport,
  provider: AnalysisProvider,
  options: CallOptions & { skipUnchanged?: boolean } = {},
): Promise<IndexReport> {
  const { analyze } = await import('../../../knowledge/providers/analysis');
  const analysis = await analyze(await checkoutOf(session, options), provider, options);
  return {
    ...report,
    analysis,
    warnings: [...report.warnings, ...(analysis.status === 'failed' ? [failureOf(analysis)] : [])],
  };
}
