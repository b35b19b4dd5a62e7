/*
 * A snapshot, from front to back:
 *   documents   each one's JSON
 *   pages       JSON lists of [id, ...extent], sorted by id; a document's number is its place in that order
 *   buckets     the keys that hash alike: u32 length, JSON [keys, counts], then (u32 document, u16 weight) postings
 *   directory   the extent of every page, then of every bucket
 *   summary     JSON, see `Summary`
 *   trailer     the summary's extent
 */
import type { Extent } from './block-file';

export interface Summary {
  documents: number;
  buckets: number;
  /** The directory's offset. */
  directory: number;
}

export type PageEntry = [id: string, ...extent: Extent];
export type BucketHead = [keys: string[], counts: number[]];

export const PAGE_ENTRIES = 64;
export const KEYS_PER_BUCKET = 16;
export const POSTING_BYTES = 6;
export const EXTENT_BYTES = 14;

export function encodeExtents(extents: readonly Extent[]): Buffer {
  const bytes = Buffer.allocUnsafe(extents.length * EXTENT_BYTES);
  extents.forEach(([offset, length, checksum], index) => {
    const at = index * EXTENT_BYTES;
    bytes.writeUIntLE(offset, at, 6);
    bytes.writeUInt32LE(length, at + 6);
    bytes.writeUInt32LE(checksum, at + 10);
  });
  return bytes;
}

export function decodeExtent(bytes: Buffer): Extent {
  return [bytes.readUIntLE(0, 6), bytes.readUInt32LE(6), bytes.readUInt32LE(10)];
}

/** Its own inverse. Without it, a file cut off after any extent of the directory would seem to end in a trailer. */
export function asTrailer([offset, length, checksum]: Extent): Extent {
  return [offset, length, ~checksum >>> 0];
}

/** `hash` is the key's `fnv1a`. */
export function bucketOf(hash: number, buckets: number): number {
  return (hash >>> 1) % buckets;
}

export function clampWeight(weight: number | undefined): number {
  return Math.min(0xffff, Math.max(1, Math.round(weight ?? 1) || 1));
}
