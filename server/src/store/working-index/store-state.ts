import type { DocumentReader, Posting } from '../../model/document-store';
import { addToList } from '../../model/list-map';
import { applyRecord, HEADER_BYTES, type JournalHeader, type Overlay, RECORD_HEAD_BYTES } from './journal';
import { needleFor } from './recent-document';
import type { Snapshot } from './snapshot';

/** By then, asking each recent document has cost as much as a table of all their keys. */
const LOOKUPS_BEFORE_INVERTING = 256;

/** How much of a journal a state has taken in. */
interface JournalPosition {
  end: number;
  records: number;
  /** The last record's offset and head, by which to tell that the journal still leads here. */
  last?: { offset: number; head: Buffer };
}

/** A snapshot with a journal's records laid over it. It never changes. */
export class StoreState implements DocumentReader {
  readonly version: string;
  private lookups = 0;
  private inverted: Map<string, Posting[]> | undefined;

  constructor(
    readonly header: JournalHeader,
    readonly snapshot: Snapshot,
    readonly overlay: Overlay = new Map(),
    readonly position: JournalPosition = { end: HEADER_BYTES, records: 0 },
  ) {
    this.version = `${header.journal}.${position.end}.${position.last?.head.toString('hex', 4, 8) ?? 0}`;
  }

  /** The state after the records that follow this one's in the journal. */
  advance(records: readonly Buffer[]): StoreState {
    const last = records.at(-1);
    if (!last) return this;
    const overlay = new Map(this.overlay);
    let end = this.position.end;
    for (const record of records) {
      applyRecord(record, overlay);
      end += record.length;
    }
    return new StoreState(this.header, this.snapshot, overlay, {
      end,
      records: this.position.records + records.length,
      last: { offset: end - last.length, head: last.subarray(0, RECORD_HEAD_BYTES) },
    });
  }

  get(id: string): string | undefined {
    const recent = this.overlay.get(id);
    return recent === undefined ? this.snapshot.get(id) : recent?.json.toString();
  }

  lookup(key: string): Posting[] {
    if (this.overlay.size === 0) return this.snapshot.lookup(key);
    const postings = this.snapshot.lookup(key).filter(({ id }) => !this.overlay.has(id));
    const recent = this.recentPostings(key);
    return recent.length > 0 ? [...postings, ...recent].sort((a, b) => (a.id < b.id ? -1 : 1)) : postings;
  }

  private recentPostings(key: string): Posting[] {
    if (++this.lookups > LOOKUPS_BEFORE_INVERTING) return (this.inverted ??= this.invertedOverlay()).get(key) ?? [];
    const postings: Posting[] = [];
    const needle = needleFor(key);
    for (const [id, document] of this.overlay) {
      const weight = document?.weightOf(key, needle);
      if (weight !== undefined) postings.push({ id, weight });
    }
    return postings;
  }

  private invertedOverlay(): Map<string, Posting[]> {
    const postings = new Map<string, Posting[]>();
    for (const [id, document] of this.overlay)
      for (const [key, weight] of document?.weights() ?? []) addToList(postings, key, { id, weight });
    return postings;
  }
}
