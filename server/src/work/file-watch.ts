import { join } from 'node:path';
import type { InitializedCheckout } from '../knowledge/checkout';
import type { FileKey } from '../model/ids';
import { removeQuietly, writeFileAtomic } from '../platform/atomic-file';
import { readTextIfPresent } from '../platform/files';
import { isJsonObject, parseJsonObject } from '../platform/state-format';

/** Tells which files have changed since a task last looked, by the hashes that the index has anyway. */
export class FileWatch {
  private readonly path: string;

  constructor(
    private readonly checkout: InitializedCheckout,
    private readonly task: string,
  ) {
    this.path = join(checkout.state.stateDir, 'cache', 'task-files', `${task}.json`);
  }

  /** Undefined where nothing was noted for this task. */
  changed(): FileKey[] | undefined {
    const { index } = this.checkout;
    const text = readTextIfPresent(this.path);
    if (text?.startsWith(this.head())) return [];
    const { task, hashes } = parseJsonObject(text) ?? {};
    if (task !== this.task || !isJsonObject(hashes)) return undefined;
    const differing = index.files().filter(({ key, hash }) => hashes[key] !== hash);
    return [...differing.map(({ key }) => key), ...Object.keys(hashes).filter((key) => !index.file(key))];
  }

  note(): void {
    const hashes = Object.fromEntries(this.checkout.index.files().map(({ key, hash }) => [key, hash]));
    writeFileAtomic(this.path, `${this.head()}"hashes":${JSON.stringify(hashes)}}`);
  }

  end(): void {
    removeQuietly(this.path);
  }

  private head(): string {
    return `${JSON.stringify({ task: this.task, index: this.checkout.index.version }).slice(0, -1)},`;
  }
}
