import type { DocumentReader } from '../model/document-store';
import type { FileKey } from '../model/ids';
import { documentId, FILE_SHARDS, type FileEntry, fileOfDocument, type IndexMeta, shardOf } from './index-layout';

const MAX_REMEMBERED = 5000;

/** What saves need is `lasting`; what questions happened to read is dropped once too much of it has piled up. */
type Parsed = Record<'lasting' | 'passing', Map<string, unknown>>;

const PASSING = (['outline', 'code', 'links', 'imports', 'checked'] as const).map((part) => documentId[part](''));

const nothingParsed = (): Parsed => ({ lasting: new Map(), passing: new Map() });
const cacheOf = (parsed: Parsed, id: string): Map<string, unknown> =>
  PASSING.some((prefix) => id.startsWith(prefix)) ? parsed.passing : parsed.lasting;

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
  /** The sorted files, and the shards that have changed since. */
  private order: { files: readonly FileEntry[]; outdated: Set<number> } | undefined;

  constructor(
    readonly reader: DocumentReader,
    private parsed: Parsed = nothingParsed(),
  ) {}

  /** The state after this process's own commit. It takes over what is still valid parsed, at no cost for the rest. */
  after(reader: DocumentReader, changedIds: readonly string[]): IndexDocuments {
    const paths = this.meta?.revisions.paths;
    const { parsed } = this;
    this.parsed = nothingParsed();
    if (parsed.passing.size > MAX_REMEMBERED) parsed.passing.clear();
    for (const id of changedIds) cacheOf(parsed, id).delete(id);
    const next = new IndexDocuments(reader, parsed);
    if (next.meta?.revisions.paths !== paths) return next;
    // The same files as before keep their order, so they need not be sorted again.
    next.order = this.order && { files: this.order.files, outdated: new Set(this.order.outdated) };
    for (let shard = 0; shard < FILE_SHARDS; shard++)
      if (changedIds.includes(documentId.files(shard))) next.order?.outdated.add(shard);
    return next;
  }

  /** Callers share the result, and must not change it. */
  get<T>(id: string): T | undefined {
    const cache = cacheOf(this.parsed, id);
    if (!cache.has(id)) cache.set(id, this.readOnce(id));
    return cache.get(id) as T | undefined;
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
    if (this.order?.outdated.size === 0) return this.order.files;
    const isIndexed = ({ skipped }: FileEntry): boolean => skipped === undefined;
    const files =
      this.order?.files.slice() ??
      [...this.entries.keys()]
        .sort()
        .map((key) => this.entry(key) as FileEntry)
        .filter(isIndexed);
    for (const shard of this.order?.outdated ?? [])
      for (const entry of this.shard(shard).filter(isIndexed)) files[positionOf(files, entry.key)] = entry;
    this.order = { files, outdated: new Set() };
    return files;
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
