import type { DocumentChanges, DocumentSink, StoredDocument } from '../model/document-store';
import type { FileKey } from '../model/ids';
import { IndexDocuments } from '../store/index-documents';
import { documentId, type FileEntry, fileOfDocument, shardOf } from '../store/index-layout';
import { compareText } from '../text/order';

/** The next state of the index while it is being made: changes on top of the current state, if there is one. */
export class Draft {
  readonly base: IndexDocuments | undefined;
  private readonly sink: DocumentSink | undefined;
  /** Undefined marks a removal. */
  private readonly documents = new Map<string, StoredDocument | undefined>();
  private readonly entries = new Map<FileKey, FileEntry | undefined>();

  /** A first index has no state to build on. Its documents go straight to disk, and are read back from there. */
  constructor(baseOrSink: IndexDocuments | DocumentSink) {
    if (baseOrSink instanceof IndexDocuments) this.base = baseOrSink;
    else this.sink = baseOrSink;
  }

  put(document: StoredDocument): void {
    this.sink?.add(document);
    // `filesWith` finds those with one key here.
    if (!this.sink || document.keys?.length === 1) this.documents.set(document.id, document);
  }

  /** Returns whether that changes anything. The keys must follow from the JSON. */
  putIfChanged(id: string, value: unknown, keys?: string[]): boolean {
    const json = JSON.stringify(value);
    if (json === this.json(id)) return false;
    this.put({ id, json, keys });
    return true;
  }

  /** Returns whether there was such a document. */
  remove(id: string): boolean {
    const existed = this.json(id) !== undefined;
    if (existed) this.documents.set(id, undefined);
    return existed;
  }

  json(id: string): string | undefined {
    return this.documents.has(id) ? this.documents.get(id)?.json : (this.sink ?? this.base?.reader)?.get(id);
  }

  get<T>(id: string): T | undefined {
    return this.base && !this.documents.has(id) ? this.base.get(id) : this.readOnce(id);
  }

  /** For documents that are large and seldom needed twice. */
  readOnce<T>(id: string): T | undefined {
    const json = this.json(id);
    return json === undefined ? undefined : (JSON.parse(json) as T);
  }

  /** The files of the documents that have this as their only key, in order. */
  filesWith(key: string): FileKey[] {
    const stored = this.base?.reader.lookup(key).flatMap(({ id }) => (this.documents.has(id) ? [] : id)) ?? [];
    const added = [...this.documents.values()].flatMap((it) => (it?.keys?.[0] === key ? [it.id] : []));
    return [...stored, ...added].sort().map(fileOfDocument);
  }

  setEntry(key: FileKey, entry: FileEntry | undefined): void {
    this.entries.set(key, entry);
  }

  /** Undefined for a file that is missing or skipped. */
  file(key: FileKey): FileEntry | undefined {
    const entry = this.entries.has(key) ? this.entries.get(key) : this.base?.entry(key);
    return entry?.skipped === undefined ? entry : undefined;
  }

  fileKeys(): FileKey[] {
    return [...new Set([...(this.base?.entries.keys() ?? []), ...this.entries.keys()])].filter((key) => this.file(key));
  }

  finish(): DocumentChanges {
    const shards = new Map<number, FileEntry[]>();
    for (const [key, entry] of this.entries) {
      const shard = shardOf(key);
      if (!shards.has(shard))
        shards.set(shard, this.base?.shard(shard).filter((it) => !this.entries.has(it.key)) ?? []);
      if (entry) shards.get(shard)?.push(entry);
    }
    for (const [shard, entries] of shards) {
      this.putIfChanged(
        documentId.files(shard),
        entries.sort((a, b) => compareText(a.key, b.key)),
      );
    }
    const changes: DocumentChanges = { put: [], remove: [] };
    for (const [id, document] of this.documents) {
      if (document) changes.put.push(document);
      else changes.remove.push(id);
    }
    return changes;
  }
}
