import fs from 'node:fs';
import { join } from 'node:path';
import type { DocumentChanges, DocumentReader, DocumentSink, StoredDocument } from '../../model/document-store';
import { removeQuietly, writeFileAtomic } from '../../platform/atomic-file';
import { explainWriteError } from '../../platform/file-errors';
import { listIfPresent } from '../../platform/files';
import { CorruptIndexError } from './errors';
import { encodeHeader, encodeRecord, newName, type Overlay } from './journal';
import { NextSnapshot } from './next-snapshot';
import { RecentDocument } from './recent-document';
import type { SnapshotWriter } from './snapshot-writer';
import { JOURNAL_FILE, SNAPSHOT_SUFFIX, StateLoader } from './state-loader';
import type { StoreState } from './store-state';

export { CorruptIndexError };

/** A cold open reads the whole journal, so it may grow to an eighth of the snapshot, within these bounds. */
const JOURNAL_BYTES = { least: 1 << 20, most: 16 << 20 };
const MOST_RECORDS = 256;
const MOST_RECENT_DOCUMENTS = 4000;

/** Documents in an immutable snapshot and an append-only journal. Readers take no lock; a writer's caller holds it. */
export class DocumentStore {
  private readonly loader: StateLoader;
  private readonly journalPath: string;
  /** Whether the caller's last look found a state, on which its next changes will build. */
  private hadState = false;

  constructor(private readonly dir: string) {
    this.loader = new StateLoader(dir);
    this.journalPath = join(dir, JOURNAL_FILE);
  }

  /** The newest state; undefined if it is absent, damaged or of an older layout. A newer layout is refused. */
  read(): DocumentReader | undefined {
    const state = this.loader.load();
    this.hadState = state !== undefined;
    return state;
  }

  /** Throws `CorruptIndexError` if the state that the changes build on is gone or damaged. */
  commit(changes: DocumentChanges): DocumentReader {
    const state = this.loader.load();
    if (!state) {
      if (this.hadState || fs.existsSync(this.journalPath)) throw new CorruptIndexError('it cannot be opened');
      return this.replace(changes.put);
    }
    if (changes.put.length === 0 && changes.remove.length === 0) return state;

    const delta: Overlay = new Map(changes.remove.map((id) => [id, null]));
    for (const document of changes.put) delta.set(document.id, RecentDocument.from(document));
    const limit = Math.min(JOURNAL_BYTES.most, Math.max(JOURNAL_BYTES.least, state.snapshot.size / 8));
    const { end, records } = state.position;
    const fits = records < MOST_RECORDS && state.overlay.size + delta.size <= MOST_RECENT_DOCUMENTS;
    if (fits && end + sizeOf(delta) <= limit && this.append(encodeRecord(delta), end)) return this.written();

    // Saving the same files again and again fills the journal with dead records; dropping those is far cheaper.
    const overlay = new Map([...state.overlay, ...delta]);
    if (sizeOf(overlay) > limit / 2 || overlay.size > MOST_RECENT_DOCUMENTS / 2) return this.compact(state, overlay);
    const header = encodeHeader({ snapshot: state.header.snapshot, journal: newName() });
    writeFileAtomic(this.journalPath, [header, encodeRecord(overlay)]);
    return this.written();
  }

  /** Makes these documents the whole state. They are written as they come. */
  replace(documents: Iterable<StoredDocument>): DocumentReader {
    // Refuses a newer layout before anything is overwritten.
    this.loader.load();
    return this.writeSnapshot((writer) => {
      for (const { id, json, keys, weights } of documents) writer.addDocument(id, json, keys, weights);
    });
  }

  /** The same for documents that take time to make. Readers see the old state until `fill` has ended well. */
  async replaceGradually(fill: (sink: DocumentSink) => Promise<void>): Promise<DocumentReader> {
    this.loader.load();
    const next = new NextSnapshot(this.dir);
    try {
      await fill({
        add: ({ id, json, keys, weights }) => void next.write((writer) => writer.addDocument(id, json, keys, weights)),
        get: (id) => next.write((writer) => writer.readBack(id)),
      });
    } catch (error) {
      next.abandon();
      throw error;
    }
    return this.publish(next);
  }

  /** Whether there is a state and every byte of it is sound. It reads them all. */
  verify(): boolean {
    const loader = new StateLoader(this.dir);
    try {
      const state = loader.load();
      state?.snapshot.verify();
      return state !== undefined;
    } catch (error) {
      if (error instanceof CorruptIndexError) return false;
      throw error;
    } finally {
      loader.close();
    }
  }

  /** Deletes the state, of whatever layout. Readers that exist keep theirs. */
  clear(): void {
    try {
      fs.rmSync(this.journalPath, { force: true, recursive: true });
    } catch (error) {
      throw explainWriteError(error, this.journalPath);
    }
    this.hadState = false;
    this.removeLeftovers();
  }

  /** Ends every reader that this store gave out. The store itself can be read again. */
  close(): void {
    this.loader.close();
  }

  /** False if a killed writer left half a record, which nothing may follow. */
  private append(record: Buffer, expectedSize: number): boolean {
    if (fs.statSync(this.journalPath).size !== expectedSize) return false;
    try {
      fs.appendFileSync(this.journalPath, record);
    } catch (error) {
      throw explainWriteError(error, this.journalPath);
    }
    return true;
  }

  private compact(state: StoreState, overlay: Overlay): DocumentReader {
    return this.writeSnapshot((writer) => {
      state.snapshot.copyTo(writer, (id) => !overlay.has(id));
      for (const [id, document] of overlay) {
        if (document)
          writer.addDocument(id, document.json, [...document.weights().keys()], [...document.weights().values()]);
      }
    });
  }

  private writeSnapshot(fill: (writer: SnapshotWriter) => void): DocumentReader {
    const next = new NextSnapshot(this.dir);
    next.write(fill);
    return this.publish(next);
  }

  /** No reader knows of the new snapshot until the journal that names it is in place. */
  private publish(next: NextSnapshot): DocumentReader {
    next.write((writer) => {
      writer.finish();
      next.close();
      writeFileAtomic(this.journalPath, encodeHeader({ snapshot: next.name, journal: newName() }));
    });
    this.removeLeftovers(next.name + SNAPSHOT_SUFFIX);
    return this.written();
  }

  private written(): DocumentReader {
    const state = this.read();
    if (!state) throw new CorruptIndexError('what was just written cannot be read');
    return state;
  }

  private removeLeftovers(currentSnapshot?: string): void {
    for (const name of listIfPresent(this.dir)) {
      const isOurs = name.endsWith(SNAPSHOT_SUFFIX) || name.startsWith(`.${JOURNAL_FILE}.`);
      if (isOurs && name !== currentSnapshot) removeQuietly(join(this.dir, name));
    }
  }
}

function sizeOf(overlay: Overlay): number {
  let size = 0;
  for (const [id, document] of overlay)
    size += id.length + (document ? document.json.length + document.keyBytes.length : 0);
  return size;
}
