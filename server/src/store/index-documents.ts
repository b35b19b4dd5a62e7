import type { DocumentReader } from '../model/document-store';
import type { FileKey } from '../model/ids';
import { compareText } from '../text/order';
import { documentId, FILE_SHARDS, type FileEntry, fileOfDocument, type IndexMeta, shardOf } from './index-layout';

const MAX_REMEMBERED = 5000;

/** Where a key is, or would be, in a sorted list. */
function positionOf(entries: readonly FileEntry[], key: FileKey): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((entries[middle] as FileEntry).key < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The parsed documents of one state of the working index. */
export class IndexDocuments {
  private entriesByKey: Map<FileKey, FileEntry> | undefined;
  private sortedFiles: FileEntry[] | undefined;

  constructor(
    readonly reader: DocumentReader,
    private readonly parsed: Map<string, unknown> = new Map(),
  ) {}

  /** The state after this process's own commit, which keeps what is still valid parsed. */
  after(reader: DocumentReader, changedIds: Iterable<string>): IndexDocuments {
    // What every save needs is kept whatever else has piled up.
    const isRoomy = this.parsed.size < MAX_REMEMBERED;
    const kept = isRoomy
      ? new Map(this.parsed)
      : new Map([...this.parsed].filter(([id]) => /^(files|findings|schema):/.test(id)));
    for (const id of changedIds) kept.delete(id);
    const next = new IndexDocuments(reader, kept);
    if (next.meta?.revisions.paths !== this.meta?.revisions.paths || !this.sortedFiles) return next;
    // The same files as before keep their order, so a save need not sort them again.
    next.sortedFiles = this.sortedFiles.slice();
    for (let shard = 0; shard < FILE_SHARDS; shard++) {
      for (const entry of kept.has(documentId.files(shard)) ? [] : next.shard(shard)) {
        if (entry.skipped === undefined) next.sortedFiles[positionOf(next.sortedFiles, entry.key)] = entry;
      }
    }
    return next;
  }

  /** Callers share the result, and must not change it. */
  get<T>(id: string): T | undefined {
    if (!this.parsed.has(id)) this.parsed.set(id, this.readOnce(id));
    return this.parsed.get(id) as T | undefined;
  }

  /** For documents that are large and seldom needed twice. */
  readOnce<T>(id: string): T | undefined {
    const json = this.reader.get(id);
    return json === undefined ? undefined : (JSON.parse(json) as T);
  }

  get meta(): IndexMeta | undefined {
    return this.get(documentId.meta);
  }

  shard(shard: number): readonly FileEntry[] {
    return this.get<FileEntry[]>(documentId.files(shard)) ?? [];
  }

  entry(key: FileKey): FileEntry | undefined {
    if (this.entriesByKey) return this.entriesByKey.get(key);
    const shard = this.shard(shardOf(key));
    const entry = shard[positionOf(shard, key)];
    return entry?.key === key ? entry : undefined;
  }

  /** The indexed files, in order. */
  get files(): readonly FileEntry[] {
    return (this.sortedFiles ??= [...this.entries.values()]
      .filter(({ skipped }) => skipped === undefined)
      .sort((a, b) => compareText(a.key, b.key)));
  }

  /** Every file that was looked at, skipped ones too, in no particular order. */
  get entries(): ReadonlyMap<FileKey, FileEntry> {
    if (!this.entriesByKey) {
      const entries = new Map<FileKey, FileEntry>();
      for (let shard = 0; shard < FILE_SHARDS; shard++)
        for (const entry of this.shard(shard)) entries.set(entry.key, entry);
      this.entriesByKey = entries;
    }
    return this.entriesByKey;
  }

  /** The files of the documents that have this key. */
  filesWith(key: string): FileKey[] {
    return this.reader.lookup(key).map(({ id }) => fileOfDocument(id));
  }
}
