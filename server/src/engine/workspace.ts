import type { CallOptions } from '../model/progress';
import type { Workspace } from '../retrieval/sources/source';
import type { Engine } from './engine';

export async function workspaceOf(engine: Engine, call: CallOptions): Promise<Workspace> {
  const index = await engine.index(call);
  return { project: engine.project, state: await engine.state(), index };
}
