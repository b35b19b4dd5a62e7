import type { Posting } from '../../model/document-store';
import { fnv1a } from '../../text/hash';
import { BlockReader, type Extent } from './block-file';
import {
  asTrailer,
  bucketOf,
  type BucketHead,
  decodeExtent,
  EXTENT_BYTES,
  PAGE_ENTRIES,
  type PageEntry,
  POSTING_BYTES,
  type Summary,
} from './snapshot-layout';
import type { SnapshotWriter } from './snapshot-writer';

/** Reads only the blocks that a question needs. Any of them that fails its checksum throws `CorruptIndexError`. */
export class Snapshot {
  private readonly file: BlockReader;
  private readonly summary: Summary;
  private readonly pageCount: number;
  private readonly pages = new Map<number, PageEntry[]>();

  constructor(path: string) {
    this.file = new BlockReader(path);
    try {
      const trailer = this.extentAt(this.file.size - EXTENT_BYTES);
      this.summary = JSON.parse(this.file.read(asTrailer(trailer)).toString()) as Summary;
    } catch (error) {
      this.file.close();
      throw error;
    }
    this.pageCount = Math.ceil(this.summary.documents / PAGE_ENTRIES);
  }

  get size(): number {
    return this.file.size;
  }

  get(id: string): string | undefined {
    let low = 0;
    let high = this.summary.documents - 1;
    while (low <= high) {
      const middle = (low + high) >>> 1;
      const entry = this.entry(middle);
      if (entry[0] === id) return this.bytesOf(entry).toString();
      if (entry[0] < id) low = middle + 1;
      else high = middle - 1;
    }
    return undefined;
  }

  lookup(key: string): Posting[] {
    const [, bytes] = this.bucket(bucketOf(fnv1a(key), this.summary.buckets), key)[0] ?? [];
    if (!bytes) return [];
    // One number holds both, so that a numeric sort orders by document and then by weight.
    const packed = new Float64Array(bytes.length / POSTING_BYTES);
    for (let index = 0, at = 0; at < bytes.length; index++, at += POSTING_BYTES) {
      packed[index] = bytes.readUInt32LE(at) * 0x10000 + bytes.readUInt16LE(at + 4);
    }
    const postings: Posting[] = [];
    let previous = -1;
    for (const value of packed.sort()) {
      const document = Math.floor(value / 0x10000);
      if (document === previous) postings.pop();
      postings.push({ id: this.entry(document)[0], weight: value % 0x10000 });
      previous = document;
    }
    return postings;
  }

  /** Copies every document that `keep` accepts, with its keys. */
  copyTo(writer: SnapshotWriter, keep: (id: string) => boolean): void {
    const handles = Int32Array.from({ length: this.summary.documents }, (_, number) => {
      const entry = this.entry(number);
      return keep(entry[0]) ? writer.addDocument(entry[0], this.bytesOf(entry)) : -1;
    });
    for (let number = 0; number < this.summary.buckets; number++) {
      for (const [key, bytes] of this.bucket(number)) {
        const keyNumber = writer.keyNumber(key);
        for (let at = 0; at < bytes.length; at += POSTING_BYTES) {
          const handle = handles[bytes.readUInt32LE(at)]!;
          if (handle >= 0) writer.addPosting(keyNumber, handle, bytes.readUInt16LE(at + 4));
        }
      }
    }
  }

  /** Reads every block. */
  verify(): void {
    for (let number = 0; number < this.summary.documents; number++) this.bytesOf(this.entry(number));
    for (let number = 0; number < this.pageCount + this.summary.buckets; number++) this.block(number);
  }

  close(): void {
    this.file.close();
  }

  private entry(document: number): PageEntry {
    const number = Math.floor(document / PAGE_ENTRIES);
    let page = this.pages.get(number);
    if (!page) this.pages.set(number, (page = JSON.parse(this.block(number).toString()) as PageEntry[]));
    return page[document % PAGE_ENTRIES]!;
  }

  private bytesOf(entry: PageEntry): Buffer {
    return this.file.read([entry[1], entry[2], entry[3]]);
  }

  /** Each of the bucket's keys, or only the one that is `wanted`, with its postings. */
  private bucket(number: number, wanted?: string): [string, Buffer][] {
    const block = this.block(this.pageCount + number);
    let at = 4 + block.readUInt32LE(0);
    const [keys, counts] = JSON.parse(block.toString('utf8', 4, at)) as BucketHead;
    const found: [string, Buffer][] = [];
    keys.forEach((key, index) => {
      const start = at;
      at += counts[index]! * POSTING_BYTES;
      if ((wanted ?? key) === key) found.push([key, block.subarray(start, at)]);
    });
    return found;
  }

  private block(number: number): Buffer {
    return this.file.read(this.extentAt(this.summary.directory + number * EXTENT_BYTES));
  }

  /** A damaged extent needs no check of its own: the bytes that it names fail theirs. */
  private extentAt(offset: number): Extent {
    return decodeExtent(this.file.readUnchecked(offset, EXTENT_BYTES));
  }
}
