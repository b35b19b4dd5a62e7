import { join } from 'node:path';
import { messageOf } from '../../model/errors';
import type { CallOptions } from '../../model/progress';
import type { AnalysisProvider } from '../../model/providers';
import { writeFileAtomic } from '../../platform/atomic-file';
import { readTextIfPresent } from '../../platform/files';
import { appendHistory } from '../../store/history';
import { redactSecrets } from '../../text/redact';
import type { InitializedCheckout } from '../checkout';
import { currentKnowledge } from '../current';
import { analysisInput, DEFAULT_ANALYSIS_TOKENS } from './analysis-input';
import { acceptProposals, type Acceptance, ANALYSED_CATEGORIES } from './proposals';

export interface AnalysisReport {
  provider: string;
  /** `unchanged`: the provider had seen this very code, and was not asked again. */
  status: 'done' | 'unchanged' | 'failed';
  /** The ids of the new entries. */
  added: string[];
  dropped: Acceptance['dropped'];
  /** Why it failed. */
  problem?: string;
}

export interface AnalysisOptions extends CallOptions {
  maxTokens?: number;
  /** Saves the cost of a call whose code is the same as last time. */
  skipUnchanged?: boolean;
}

/** Asks a provider for claims. Whatever goes wrong with it is reported, and changes nothing. */
export async function analyze(
  checkout: InitializedCheckout,
  provider: AnalysisProvider,
  { maxTokens = DEFAULT_ANALYSIS_TOKENS, skipUnchanged, ...call }: AnalysisOptions = {},
): Promise<AnalysisReport> {
  const { subject, ...input } = analysisInput(checkout, (await currentKnowledge(checkout)).entries, maxTokens);
  const marker = join(checkout.state.recordsDir, 'cache/analysed');
  const mark = `${provider.name} ${subject}`;
  if (skipUnchanged && readTextIfPresent(marker) === mark)
    return { provider: provider.name, status: 'unchanged', added: [], dropped: [] };
  call.onProgress?.({ phase: 'analyze', done: 0, total: 0 });
  let proposals: unknown;
  try {
    proposals = await provider.analyze({ ...input, signal: call.signal });
  } catch (error) {
    call.signal?.throwIfAborted();
    return failure(checkout, provider.name, messageOf(error));
  }
  const report = await recordAnalysis(checkout, provider.name, proposals, call);
  if (report.status === 'done') writeFileAtomic(marker, mark);
  return report;
}

export async function recordAnalysis(
  checkout: InitializedCheckout,
  provider: string,
  proposals: unknown,
  call: CallOptions,
): Promise<AnalysisReport> {
  if (!Array.isArray(proposals))
    return failure(checkout, provider, 'The reply was cut off, refused, or no list of claims.');
  const { entries, dropped } = await acceptProposals(checkout, proposals, { ...call, categories: ANALYSED_CATEGORIES });
  const added = entries.filter(({ created }) => created).map(({ id }) => id);
  appendHistory(checkout.state, { event: 'analyzed', provider, added: added.length, dropped: dropped.length });
  return { provider, status: 'done', added, dropped };
}

function failure({ state }: InitializedCheckout, provider: string, message: string): AnalysisReport {
  const problem = redactSecrets(message);
  appendHistory(state, { event: 'analysis-failed', provider, problem });
  return { provider, status: 'failed', added: [], dropped: [], problem };
}
