import { randomBytes } from 'node:crypto';
/*
 * The journal names its snapshot, so renaming a new journal into place switches both at once.
 *   header   magic, u32 layout, checksum (these three never change), snapshot name, journal name, checksum
 *   record   u32 length, checksum of the body, checksum of those eight bytes, body
 *   body     u32 length, JSON [id, JSON bytes, key bytes][] (a removal is [id]), then those bytes in order
 */
import { crc32 } from 'node:zlib';
import { CorruptIndexError } from './errors';
import { RecentDocument } from './recent-document';

/** Covers the snapshot too. Raise it with any change to either layout. */
export const LAYOUT = 1;
const NAME_LENGTH = 16;
export const HEADER_BYTES = 16 + 2 * NAME_LENGTH + 4;
export const RECORD_HEAD_BYTES = 12;
const MAGIC = 'AICTXJNL';

export interface JournalHeader {
  snapshot: string;
  journal: string;
}

/** What has changed since the snapshot; null marks a removal. */
export type Overlay = Map<string, RecentDocument | null>;
type BodyEntry = [id: string, jsonLength?: number, keysLength?: number];

export function encodeHeader({ snapshot, journal }: JournalHeader, layout: number = LAYOUT): Buffer {
  const bytes = Buffer.alloc(HEADER_BYTES);
  bytes.write(MAGIC);
  bytes.writeUInt32LE(layout, 8);
  seal(bytes, 12);
  bytes.write(snapshot + journal, 16);
  seal(bytes, HEADER_BYTES - 4);
  return bytes;
}

/** Undefined if these bytes do not start a journal of any layout. */
export function layoutOf(bytes: Buffer): number | undefined {
  return isSealed(bytes, 12) && bytes.toString('latin1', 0, 8) === MAGIC ? bytes.readUInt32LE(8) : undefined;
}

export function decodeHeader(bytes: Buffer): JournalHeader {
  if (layoutOf(bytes) !== LAYOUT || !isSealed(bytes, HEADER_BYTES - 4)) {
    throw new CorruptIndexError("the journal's header is not of this layout");
  }
  const names = bytes.toString('latin1', 16, 16 + 2 * NAME_LENGTH);
  return { snapshot: names.slice(0, NAME_LENGTH), journal: names.slice(NAME_LENGTH) };
}

export function encodeRecord(changes: Overlay): Buffer {
  const entries: BodyEntry[] = [];
  const parts: Buffer[] = [];
  for (const [id, document] of changes) {
    entries.push(document ? [id, document.json.length, document.keyBytes.length] : [id]);
    if (document) parts.push(document.json, document.keyBytes);
  }
  const list = Buffer.from(JSON.stringify(entries));
  const record = Buffer.concat([Buffer.alloc(RECORD_HEAD_BYTES + 4), list, ...parts]);
  record.writeUInt32LE(list.length, RECORD_HEAD_BYTES);
  record.writeUInt32LE(record.length - RECORD_HEAD_BYTES, 0);
  record.writeUInt32LE(crc32(record.subarray(RECORD_HEAD_BYTES)), 4);
  seal(record, 8);
  return record;
}

/** The whole records in `bytes`. One that is cut short is still being written, or its writer was killed. */
export function splitRecords(bytes: Buffer): Buffer[] {
  const records: Buffer[] = [];
  for (let rest = bytes; rest.length >= RECORD_HEAD_BYTES;) {
    if (!isSealed(rest, 8)) throw new CorruptIndexError("a journal record's head does not match its checksum");
    const end = RECORD_HEAD_BYTES + rest.readUInt32LE(0);
    if (end > rest.length) break;
    if (crc32(rest.subarray(RECORD_HEAD_BYTES, end)) !== rest.readUInt32LE(4)) {
      throw new CorruptIndexError('a journal record does not match its checksum');
    }
    records.push(rest.subarray(0, end));
    rest = rest.subarray(end);
  }
  return records;
}

export function applyRecord(record: Buffer, overlay: Overlay): void {
  const listStart = RECORD_HEAD_BYTES + 4;
  let at = listStart + record.readUInt32LE(RECORD_HEAD_BYTES);
  const take = (length: number): Buffer => record.subarray(at, (at += length));
  for (const [id, jsonLength, keysLength = 0] of JSON.parse(record.toString('utf8', listStart, at)) as BodyEntry[]) {
    overlay.set(id, jsonLength === undefined ? null : new RecentDocument(take(jsonLength), take(keysLength)));
  }
}

/** Writes, at `at`, the checksum of all before it. */
function seal(bytes: Buffer, at: number): void {
  bytes.writeUInt32LE(crc32(bytes.subarray(0, at)), at);
}

function isSealed(bytes: Buffer, at: number): boolean {
  return bytes.length >= at + 4 && crc32(bytes.subarray(0, at)) === bytes.readUInt32LE(at);
}

/** A name for a snapshot or a journal. */
export function newName(): string {
  return randomBytes(NAME_LENGTH / 2).toString('hex');
}
