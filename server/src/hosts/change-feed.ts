import { setTimeout as sleep } from 'node:timers/promises';
import { FolderWatcher } from './folder-watcher';
import { IdleTimer } from './idle-timer';

const DEBOUNCE_MS = 60;
const LONGEST_DEBOUNCE_MS = 1500;
const SWEEP_MS = 60_000;
/** While the watchers are known to miss changes, or there is nothing to watch yet. */
const FREQUENT_SWEEP_MS = 5000;

export interface ChangeHandler {
  /** Looks at these paths, or without them at everything, and says whether the index changed. Never rejects. */
  update(paths?: string[]): Promise<boolean>;
  /** The folders whose entries matter now. */
  folders(): readonly string[];
  log(message: string): void;
}

/** Turns file events into one update at a time, and checks now and then that no event was lost. */
export class ChangeFeed {
  private readonly paths = new Set<string>();
  private everything = false;
  private updates = Promise.resolve();
  private closed = false;
  private reliable = true;
  private watched: readonly string[] = [];
  private sweepTimer?: NodeJS.Timeout;
  private readonly debounce = new IdleTimer(() => void this.flush(), DEBOUNCE_MS, LONGEST_DEBOUNCE_MS);
  private readonly watcher = new FolderWatcher({
    onChange: (path) => this.note(path === undefined ? undefined : [path]),
    onFailure: (message) => this.distrust(`A folder cannot be watched (${message}).`),
  });

  constructor(
    private readonly handler: ChangeHandler,
    private readonly sweepMs = SWEEP_MS,
  ) {}

  /** Without paths, anything may have changed. */
  note(paths?: string[]): void {
    if (this.closed) return;
    if (paths) for (const path of paths) this.paths.add(path);
    else this.everything = true;
    this.debounce.postpone();
  }

  /** Resolves when all that was noted so far is in the index. */
  flush(): Promise<void> {
    this.debounce.cancel();
    return (this.updates = this.updates.then(() => (this.pending ? this.update() : undefined)));
  }

  close(): void {
    this.closed = true;
    this.debounce.cancel();
    clearTimeout(this.sweepTimer);
    this.watcher.close();
  }

  private get pending(): boolean {
    return this.everything || this.paths.size > 0;
  }

  private async update(): Promise<void> {
    const unprompted = !this.pending;
    const paths = this.everything || unprompted ? undefined : [...this.paths];
    this.everything = false;
    this.paths.clear();
    const changed = !this.closed && (await this.handler.update(paths));
    if (unprompted && changed && this.watched.length > 0) {
      // The event of a change that raced the sweep arrives within this time.
      await sleep(DEBOUNCE_MS);
      if (!this.pending) {
        this.distrust('A change reached no watcher, so the watchers start anew.');
        this.watcher.close();
      }
    }
    if (this.closed) return;
    this.watched = this.handler.folders();
    // A file may have appeared in a new folder before its watch began.
    if (this.watcher.watch(this.watched, paths)) this.note();
    if (paths === undefined || this.watched.length === 0) this.scheduleSweep();
  }

  private scheduleSweep(): void {
    clearTimeout(this.sweepTimer);
    this.sweepTimer = setTimeout(
      () => {
        if (this.pending) this.note();
        else this.updates = this.updates.then(() => this.update());
      },
      this.reliable && this.watched.length > 0 ? this.sweepMs : FREQUENT_SWEEP_MS,
    );
  }

  private distrust(reason: string): void {
    if (this.reliable)
      this.handler.log(`${reason} Every file is now checked each ${FREQUENT_SWEEP_MS / 1000} seconds.`);
    this.reliable = false;
  }
}
