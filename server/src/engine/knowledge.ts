import type { InitializedCheckout } from '../knowledge/checkout';
import { type CurrentKnowledge, currentKnowledge } from '../knowledge/current';
import type { CallOptions } from '../model/progress';
import type { Engine } from './engine';

/** The project with the index of its files as they are now. Take a new one for each operation. */
export async function checkoutOf(engine: Engine, call: CallOptions = {}): Promise<InitializedCheckout> {
  const index = await engine.index(call);
  return { project: engine.project, state: await engine.state(), index };
}

export async function knowledgeOf(engine: Engine, call: CallOptions = {}): Promise<CurrentKnowledge> {
  return currentKnowledge(await checkoutOf(engine, call));
}
