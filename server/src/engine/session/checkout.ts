import type { InitializedCheckout } from '../../knowledge/checkout';
import type { CurrentKnowledge } from '../../knowledge/current';
import type { CallOptions } from '../../model/progress';
import type { IndexReader } from '../../store/index-reader';
import type { Session } from './index';

/** The project with the index of its files as they are now. Take a new one for each operation. */
export async function checkoutOf(
  session: Session,
  call: CallOptions = {},
): Promise<InitializedCheckout & { index: IndexReader }> {
  const index = await session.index(call);
  return { project: session.project, state: await session.state(), index };
}

export async function knowledgeOf(session: Session, call: CallOptions = {}): Promise<CurrentKnowledge> {
  // Imported late: the records' schemas take longer to load than a hook that says nothing takes to run.
  const { currentKnowledge } = await import('../../knowledge/current');
  return currentKnowledge(await checkoutOf(session, call));
}
