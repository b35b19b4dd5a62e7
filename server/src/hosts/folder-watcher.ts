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
  private list: readonly string[] = [];
  private folders = new Set<string>();
  /** Missing, or failed; each call tries them again. */
  private readonly unwatched = new Set<string>();
  private readonly watches = new Map<string, { watcher: FSWatcher; identity: string }>();

  constructor(private readonly listener: WatchListener) {}

  /**
   * Says whether it began a watch: what happened in that folder until now went unseen. With `changed`, the paths
   * reported since the last call, it looks only at the watched folders that those name: one that dies reports itself.
   */
  watch(folders: readonly string[], changed?: readonly string[]): boolean {
    const suspects = new Set([...(changed ?? []).flatMap((path) => [path, dirname(path)]), ...this.unwatched]);
    if (folders !== this.list || !changed) {
      this.list = folders;
      this.folders = new Set(folders);
      for (const folder of this.watches.keys()) if (!this.isWanted(folder)) this.stop(folder);
      for (const folder of folders) if (!changed || !this.watches.has(folder)) suspects.add(folder);
    }
    this.unwatched.clear();
    let hasBegun = false;
    let failure: unknown;
    for (const folder of [...suspects].filter((it) => this.isWanted(it))) {
      const identity = identityOf(folder);
      if (identity && identity === this.watches.get(folder)?.identity) continue;
      this.stop(folder);
      try {
        if (identity) this.start(folder, identity);
        hasBegun ||= identity !== undefined;
      } catch (error) {
        failure = error;
      }
    }
    if (failure) this.listener.onFailure(messageOf(failure));
    return hasBegun;
  }

  close(): void {
    this.watch([]);
  }

  private isWanted(folder: string): boolean {
    return this.folders.has(folder) && !(WATCHES_TREES && this.folders.has(dirname(folder)));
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
    this.unwatched.delete(folder);
  }

  private stop(folder: string): void {
    this.watches.get(folder)?.watcher.close();
    this.watches.delete(folder);
    this.unwatched.add(folder);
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
