import type { DocumentReader } from '../model/document-store';
import type { FileKey } from '../model/ids';
import { documentId, FILE_SHARDS, type FileEntry, fileOfDocument, type IndexMeta, shardOf } from './index-layout';

const MAX_REMEMBERED = 20_000;

/** The parsed documents of one state of the working index. */
export class IndexDocuments {
  private entriesByKey: Map<FileKey, FileEntry> | undefined;

  constructor(
    readonly reader: DocumentReader,
    private readonly parsed: Map<string, unknown> = new Map(),
  ) {}

  /** The state after this process's own commit, which keeps what is still valid parsed. */
  after(reader: DocumentReader, changedIds: Iterable<string>): IndexDocuments {
    const kept = new Map(this.parsed.size < MAX_REMEMBERED ? this.parsed : []);
    for (const id of changedIds) kept.delete(id);
    return new IndexDocuments(reader, kept);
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
    return this.entriesByKey ? this.entriesByKey.get(key) : this.shard(shardOf(key)).find((entry) => entry.key === key);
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
