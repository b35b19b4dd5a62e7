import { join } from 'node:path';
import { conversationsFolder } from '../../agents/hooks/conversation';
import { type Baseline, revisionOf, takeBaseline } from '../../changes/baseline';
import type { InitializedCheckout } from '../../knowledge/checkout';
import { writeFileAtomic } from '../../platform/atomic-file';
import { readTextIfPresent } from '../../platform/files';
import { parseJsonObject } from '../../platform/state-format';
import type { IndexReader } from '../../store/index-reader';
import { hashOf } from '../../text/hash';

interface Stored extends Baseline {
  /** The agent has stopped, so what changes from here on is somebody else's work. */
  hasStopped?: true;
}

/** How the files stood when the agent took up its work. It is a cache, beside what the conversation was told. */
export class TurnBaseline {
  private readonly path: string;

  constructor(
    private readonly checkout: InitializedCheckout & { index: IndexReader },
    session: string,
  ) {
    this.path = join(conversationsFolder(checkout.state), `${hashOf(session)}.baseline.json`);
  }

  read(): Stored | undefined {
    return parseJsonObject(readTextIfPresent(this.path)) as Stored | undefined;
  }

  /** Keeps the baseline of work that was interrupted. */
  async begin(): Promise<void> {
    const old = this.read();
    if (!old || old.hasStopped) await this.renew(old, undefined);
  }

  stop(): Promise<void> {
    return this.renew(this.read(), true);
  }

  private async renew(old: Stored | undefined, hasStopped: true | undefined): Promise<void> {
    const { project, index } = this.checkout;
    const baseline = old?.revision === revisionOf(index) ? old : await takeBaseline(project, index);
    writeFileAtomic(this.path, JSON.stringify({ ...baseline, hasStopped }));
  }
}
