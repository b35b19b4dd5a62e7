import fs from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../model/errors';
import { isMissing } from '../../platform/file-errors';
import { readRange } from './block-file';
import { CorruptIndexError } from './errors';
import { decodeHeader, HEADER_BYTES, type JournalHeader, LAYOUT, layoutOf, splitRecords } from './journal';
import { Snapshot } from './snapshot';
import { StoreState } from './store-state';

export const JOURNAL_FILE = 'journal';
export const SNAPSHOT_SUFFIX = '.snapshot';

/** Follows a store's folder without a lock, reading only what is new since the last look. */
export class StateLoader {
  private state: StoreState | undefined;
  /** Older ones stay open for as long as a reader holds them. */
  private snapshots: WeakRef<Snapshot>[] = [];

  constructor(private readonly dir: string) {}

  load(): StoreState | undefined {
    try {
      return (this.state = this.follow());
    } catch (error) {
      this.state = undefined;
      if (error instanceof CorruptIndexError || isMissing(error)) return undefined;
      throw error;
    }
  }

  close(): void {
    for (const snapshot of this.snapshots) snapshot.deref()?.close();
    this.snapshots = [];
    this.state = undefined;
  }

  private follow(): StoreState {
    let missed: string | undefined;
    for (;;) {
      const journal = fs.openSync(join(this.dir, JOURNAL_FILE), 'r');
      try {
        const header = this.readHeader(journal);
        if (header.snapshot === missed) throw new CorruptIndexError('the snapshot is missing');
        missed = header.snapshot;
        const base = this.startingPoint(journal, header);
        const tail = Math.max(0, fs.fstatSync(journal).size - base.position.end);
        return base.advance(splitRecords(readRange(journal, base.position.end, tail)));
      } catch (error) {
        // A writer may have compacted between our two opens; the next journal names the next snapshot.
        if (!isMissing(error)) throw error;
      } finally {
        fs.closeSync(journal);
      }
    }
  }

  private readHeader(journal: number): JournalHeader {
    const bytes = readRange(journal, 0, HEADER_BYTES);
    if ((layoutOf(bytes) ?? 0) > LAYOUT) {
      const problem = `The index in ${this.dir} has a newer format than this version reads.`;
      throw new UserError('state', problem, 'Upgrade AI Context Engine.');
    }
    return decodeHeader(bytes);
  }

  private startingPoint(journal: number, header: JournalHeader): StoreState {
    const known = this.state;
    if (known?.header.snapshot !== header.snapshot) return new StoreState(header, this.openSnapshot(header.snapshot));
    const { end, last } = known.position;
    const stillLeadsHere =
      known.header.journal === header.journal &&
      fs.fstatSync(journal).size >= end &&
      (!last || readRange(journal, last.offset, last.head.length).equals(last.head));
    return stillLeadsHere ? known : new StoreState(header, known.snapshot);
  }

  private openSnapshot(name: string): Snapshot {
    const snapshot = new Snapshot(join(this.dir, name + SNAPSHOT_SUFFIX));
    this.snapshots = [...this.snapshots.filter((older) => older.deref()), new WeakRef(snapshot)];
    return snapshot;
  }
}
