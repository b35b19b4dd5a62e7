import { acceptProposals } from '../../../knowledge/providers/proposals';
import type { CallOptions } from '../../../model/progress';
import type { ReflectionProvider } from '../../../model/providers';
import type { ReflectionReport } from '../../../work/reflection';
import { judgeReflection } from '../../../work/semantic-reflection';
import type { Session } from '../../session';
import { checkoutOf } from '../../session/checkout';

export interface SemanticReport extends ReflectionReport {
  /** What became of the claims that the provider learned. */
  learned?: Awaited<ReturnType<typeof acceptProposals>>;
  problem?: string;
}

/** Fills a report's open answers through a provider. What it learns goes through conflict detection. */
export async function withJudgment(
  session: Session,
  mechanical: ReflectionReport,
  provider: ReflectionProvider,
  notes: string,
  call: CallOptions,
): Promise<SemanticReport> {
  const { report, learned, problem } = await judgeReflection(mechanical, provider, notes, call.signal);
  if (learned.length === 0) return { ...report, problem };
  return {
    ...report,
    learned: await acceptProposals(await checkoutOf(session, call), learned, { onConflict: 'contradict' }),
  };
}
