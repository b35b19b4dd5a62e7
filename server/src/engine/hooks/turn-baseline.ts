import { join } from 'node:path';
import { conversationsFolder } from '../../agents/hooks/conversation';
import { type Baseline, revisionOf, takeBaseline } from '../../changes/baseline';
import type { InitializedCheckout } from '../../knowledge/checkout';
import type { StateLocation } from '../../model/project';
import { writeFileAtomic } from '../../platform/atomic-file';
import { readTextIfPresent } from '../../platform/files';
import { parseJsonObject } from '../../platform/state-format';
import type { IndexReader } from '../../store/index-reader';
import { hashOf } from '../../text/hash';

interface Stored extends Baseline {
  /** The agent has stopped, so what changes from here on is somebody else's work. */
  hasStopped?: true;
}

type Indexed = Pick<InitializedCheckout, 'project'> & { index: IndexReader };

/** How the files stood when the agent took up its work. It is a cache, beside what the conversation was told. */
export class TurnBaseline {
  private readonly path: string;

  constructor(state: StateLocation, session: string) {
    this.path = join(conversationsFolder(state), `${hashOf(session)}.baseline.json`);
  }

  read(): Stored | undefined {
    return parseJsonObject(readTextIfPresent(this.path)) as Stored | undefined;
  }

  /** Work that was interrupted is not over, and keeps its baseline. */
  isOver(): boolean {
    const old = this.read();
    return !old || old.hasStopped === true;
  }

  begin(checkout: Indexed): Promise<void> {
    return this.renew(checkout, undefined);
  }

  stop(checkout: Indexed): Promise<void> {
    return this.renew(checkout, true);
  }

  private async renew({ project, index }: Indexed, hasStopped: true | undefined): Promise<void> {
    const old = this.read();
    const baseline = old?.revision === revisionOf(index) ? old : await takeBaseline(project, index);
    writeFileAtomic(this.path, JSON.stringify({ ...baseline, hasStopped }));
  }
}
