import type { DocumentChanges, StoredDocument } from '../model/document-store';
import type { FileKey } from '../model/ids';
import type { IndexDocuments } from '../store/index-documents';
import { documentId, type FileEntry, fileOfDocument, shardOf } from '../store/index-layout';
import { compareText } from '../text/order';

const NEVER_READ_BACK = /^(outline|links|imports):/;

/** The next state of the index while it is being made: changes on top of the current state, if there is one. */
export class Draft {
  /** Undefined marks a removal. */
  private readonly documents = new Map<string, StoredDocument | undefined>();
  private readonly entries = new Map<FileKey, FileEntry | undefined>();

  /** A first index passes its documents to `sink` as they come, and keeps only those that it will read again. */
  constructor(
    readonly base: IndexDocuments | undefined,
    private readonly sink?: (document: StoredDocument) => void,
  ) {}

  put(document: StoredDocument): void {
    this.sink?.(document);
    if (!this.sink || !NEVER_READ_BACK.test(document.id)) this.documents.set(document.id, document);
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
    return this.documents.has(id) ? this.documents.get(id)?.json : this.base?.reader.get(id);
  }

  get<T>(id: string): T | undefined {
    if (!this.documents.has(id)) return this.base?.get(id);
    const json = this.json(id);
    return json === undefined ? undefined : (JSON.parse(json) as T);
  }

  /** The documents that have this key, by their file. */
  withKey<T>(key: string): Map<FileKey, T> {
    const stored =
      this.base?.reader
        .lookup(key)
        .map(({ id }) => id)
        .filter((id) => !this.documents.has(id)) ?? [];
    const added = [...this.documents.values()].flatMap((it) => (it?.keys?.[0] === key ? [it.id] : []));
    return new Map([...stored, ...added].sort().map((id) => [fileOfDocument(id), this.get<T>(id) as T]));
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
