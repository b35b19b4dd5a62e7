import { statSync, watch, type FSWatcher } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../model/errors';

/** There one native watch covers a tree, and on Windows a watch on each folder would block renaming its parent. */
const WATCHES_TREES = process.platform === 'win32' || process.platform === 'darwin';

export interface WatchListener {
  /** Without a path, something changed but the system did not say what. */
  onChange(path?: string): void;
  onFailure(message: string): void;
}

/** Reports changes to the entries of exactly the given folders, so excluded ones cost nothing. */
export class FolderWatcher {
  private folders = new Set<string>();
  private readonly watches = new Map<string, { watcher: FSWatcher; identity: string }>();

  constructor(private readonly listener: WatchListener) {}

  /**
   * Says whether it began a watch: what happened in that folder until now went unseen. With `changed`, the paths
   * reported since the last call, it looks only at the watched folders that those name: one that dies reports itself.
   */
  watch(folders: Iterable<string>, changed?: readonly string[]): boolean {
    this.folders = new Set(folders);
    const wanted = [...this.folders].filter((folder) => !WATCHES_TREES || !this.folders.has(dirname(folder)));
    const suspects = changed && new Set(changed.flatMap((path) => [path, dirname(path)]));
    const known = (folder: string): string | undefined =>
      suspects && !suspects.has(folder) ? this.watches.get(folder)?.identity : undefined;
    const identities = new Map(wanted.map((folder) => [folder, known(folder) ?? identityOf(folder)]));
    for (const [folder, { identity }] of this.watches) if (identities.get(folder) !== identity) this.stop(folder);
    const before = this.watches.size;
    let failure: unknown;
    for (const [folder, identity] of identities) {
      try {
        if (identity && !this.watches.has(folder)) this.start(folder, identity);
      } catch (error) {
        failure = error;
      }
    }
    if (failure) this.listener.onFailure(messageOf(failure));
    return this.watches.size > before;
  }

  close(): void {
    this.watch([]);
  }

  private start(folder: string, identity: string): void {
    const watcher = watch(folder, { recursive: WATCHES_TREES, persistent: false }, (_event, name) => {
      const path = name ? join(folder, name) : undefined;
      if (!path || this.folders.has(dirname(path))) this.listener.onChange(path);
    });
    watcher.on('error', (error) => {
      this.stop(folder);
      this.listener.onFailure(messageOf(error));
    });
    this.watches.set(folder, { watcher, identity });
  }

  private stop(folder: string): void {
    this.watches.get(folder)?.watcher.close();
    this.watches.delete(folder);
  }
}

/** A watch dies silently with its folder, so one that was deleted and made again must be told from the old. */
function identityOf(folder: string): string | undefined {
  try {
    const { ino, birthtimeMs } = statSync(folder);
    return `${ino} ${birthtimeMs}`;
  } catch {
    return undefined;
  }
}
