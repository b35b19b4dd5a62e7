import { BlockWriter, type Extent } from './block-file';
import { KeyTable } from './key-table';
import {
  asTrailer,
  bucketOf,
  type BucketHead,
  clampWeight,
  encodeExtents,
  KEYS_PER_BUCKET,
  PAGE_ENTRIES,
  type PageEntry,
  POSTING_BYTES,
  type Summary,
} from './snapshot-layout';

/** Documents go to disk as they come; only ids, keys and postings wait in memory for `finish`. */
export class SnapshotWriter {
  private readonly file: BlockWriter;
  /** In order of arrival; a document's handle is its place here. */
  private readonly entries: PageEntry[] = [];
  private readonly handles = new Map<string, number>();
  private readonly keyTable = new KeyTable();
  /** Triples of key number, document handle and weight. */
  private postings = new Uint32Array(3 * 4096);
  private used = 0;

  constructor(path: string) {
    this.file = new BlockWriter(path);
  }

  /** Returns the document's handle. Of two documents with one id, the later counts. */
  addDocument(
    id: string,
    json: string | Uint8Array,
    keys: readonly string[] = [],
    weights?: readonly number[],
  ): number {
    const handle = this.entries.push([id, ...this.file.append(json)]) - 1;
    this.handles.set(id, handle);
    for (let at = 0; at < keys.length; at++) {
      this.addPosting(this.keyNumber(keys[at]!), handle, weights ? clampWeight(weights[at]) : 1);
    }
    return handle;
  }

  keyNumber(key: string): number {
    return this.keyTable.numberOf(key);
  }

  /** The JSON of a document that was added. */
  readBack(id: string): string | undefined {
    const entry = this.entries[this.handles.get(id) ?? -1];
    return entry && this.file.readBack(entry[1], entry[2]).toString();
  }

  addPosting(keyNumber: number, handle: number, weight: number): void {
    if (this.used === this.postings.length) {
      const grown = new Uint32Array(this.used * 2);
      grown.set(this.postings);
      this.postings = grown;
    }
    this.postings[this.used++] = keyNumber;
    this.postings[this.used++] = handle;
    this.postings[this.used++] = weight;
  }

  finish(): void {
    const order = [...this.handles.keys()].sort().map((id) => this.handles.get(id)!);
    const numbers = new Int32Array(this.entries.length).fill(-1);
    order.forEach((handle, number) => (numbers[handle] = number));

    const pages: Extent[] = [];
    for (let start = 0; start < order.length; start += PAGE_ENTRIES) {
      const page = order.slice(start, start + PAGE_ENTRIES).map((handle) => this.entries[handle]);
      pages.push(this.file.append(JSON.stringify(page)));
    }
    const buckets = this.writeBuckets(numbers);
    const [directory] = this.file.append(encodeExtents([...pages, ...buckets]));
    const summary: Summary = { documents: order.length, buckets: buckets.length, directory };
    this.file.append(encodeExtents([asTrailer(this.file.append(JSON.stringify(summary)))]));
    this.file.flush();
  }

  close(): void {
    this.file.close();
  }

  /** A counting sort puts each posting straight into its final place. `numbers` is -1 for a replaced document. */
  private writeBuckets(numbers: Int32Array): Extent[] {
    const { postings, used } = this;
    const { keys, hashes } = this.keyTable;
    const counts = new Uint32Array(keys.length);
    for (let at = 0; at < used; at += 3) if (numbers[postings[at + 1]!]! >= 0) counts[postings[at]!]!++;

    const members = Array.from({ length: Math.ceil(keys.length / KEYS_PER_BUCKET) || 1 }, (): number[] => []);
    hashes.forEach((hash, number) => counts[number] && members[bucketOf(hash, members.length)]!.push(number));

    const cursors = new Uint32Array(keys.length);
    let size = 0;
    const ends = members.map((bucket) => {
      for (const number of bucket) {
        cursors[number] = size;
        size += counts[number]! * POSTING_BYTES;
      }
      return size;
    });
    const sorted = new DataView(new ArrayBuffer(size));
    for (let at = 0; at < used; at += 3) {
      const document = numbers[postings[at + 1]!]!;
      if (document < 0) continue;
      const place = cursors[postings[at]!]!;
      cursors[postings[at]!] = place + POSTING_BYTES;
      sorted.setUint32(place, document, true);
      sorted.setUint16(place + 4, postings[at + 2]!, true);
    }

    return members.map((bucket, index) => {
      const head: BucketHead = [bucket.map((number) => keys[number]!), bucket.map((number) => counts[number]!)];
      const start = ends[index - 1] ?? 0;
      const text = JSON.stringify(head);
      const headLength = Buffer.byteLength(text);
      const block = Buffer.allocUnsafe(4 + headLength + ends[index]! - start);
      block.writeUInt32LE(headLength);
      block.write(text, 4);
      block.set(new Uint8Array(sorted.buffer, start, ends[index]! - start), 4 + headLength);
      return this.file.append(block);
    });
  }
}
