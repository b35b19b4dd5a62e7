import type { CallOptions } from '../../../model/progress';
import type { ReviewFinding } from '../../../model/review';
import type { Task } from '../../../model/work';
import type { TaskTracker } from '../../../work/task-tracker';
import type { Session } from '../../session';
import { renderFindings } from '../review/render';

/** What the review says of a completed task. It informs, and never refuses. */
export async function findingsAtCompletion(
  session: Session,
  { checkout }: TaskTracker,
  task: Task,
  call: CallOptions,
): Promise<ReviewFinding[]> {
  const { findingsOfTask } = await import('../../../work/review-work');
  return findingsOfTask({ ...checkout, index: await session.index(call) }, task, call);
}

export function withFindings(headline: string, findings: readonly ReviewFinding[] = []): string {
  return findings.length > 0 ? [headline, '', 'Its review finds:', ...renderFindings(findings)].join('\n') : headline;
}
