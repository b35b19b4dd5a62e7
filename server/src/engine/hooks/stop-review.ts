import type { Conversation } from '../../agents/hooks/conversation';
import { revisionOf } from '../../changes/baseline';
import type { InitializedCheckout } from '../../knowledge/checkout';
import type { CallOptions } from '../../model/progress';
import type { ReviewFinding } from '../../model/review';
import type { IndexReader } from '../../store/index-reader';
import type { TurnBaseline } from './turn-baseline';

const MAX_ERRORS = 8;

/** The errors that the agent's work has brought in, each only once in a conversation. */
export async function reviewAtStop(
  checkout: InitializedCheckout & { index: IndexReader },
  conversation: Conversation,
  turn: TurnBaseline,
  call: CallOptions,
): Promise<string | undefined> {
  const baseline = turn.read();
  await turn.stop(checkout);
  if (!baseline || baseline.revision === revisionOf(checkout.index)) return undefined;

  const { reviewWork } = await import('../../work/review-work');
  const { renderFindings } = await import('../operations/review/render');
  const { basesOfBaseline } = await import('../../changes/index-at-baseline');
  const bases = await basesOfBaseline(checkout.project, baseline);
  const { review } = await reviewWork(checkout, { bases, baseline, scope: [] }, call);
  const keyFor = ({ rule, subject }: ReviewFinding): string => `error:${rule} ${subject}`;
  const errors = review.items.filter(({ severity }) => severity === 'error');
  const claimed = conversation.claim(errors.map(keyFor));
  const news = errors.filter((it) => claimed.has(keyFor(it)));
  if (news.length === 0) return undefined;
  const rest = news.length - MAX_ERRORS;
  return [
    'A review of your changes finds that they break the following. Mend it, or tell the user why it is meant.',
    ...renderFindings(news.slice(0, MAX_ERRORS), checkout.project.repositories.length > 1),
    ...(rest > 0 ? [`- and ${rest} more: \`ai-context review\` lists all`] : []),
  ].join('\n');
}
