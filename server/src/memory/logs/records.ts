import fs from 'node:fs';
import { Decompress } from 'fzstd';
import { UserError } from '../../model/errors';
import { readTextIfPresent } from '../../platform/files';
import { parseJsonObject } from '../../platform/state-format';
import { hashOf } from '../../text/hash';
import type { Json } from './log';

const BLOCK_BYTES = 256 << 10;
const COMPRESSED_BLOCK_BYTES = 16 << 10;
/** Of one line, or of a log that is one document. */
const MOST_BYTES = 128 << 20;
const NEWLINE = 10;

/** How far a reading has come. */
export interface Cursor {
  /** The first byte that is still to be read. */
  offset: number;
  broken: number;
}

/** Whether what is appended to this log can be read without the rest. */
export function isAppendable(path: string): boolean {
  return /\.jsonl$/i.test(path) && !isWide(path);
}

/** Changes whenever a log is written to. */
export function stampOf({ size, mtimeMs }: { size: number; mtimeMs: number }): string {
  return `${size} ${mtimeMs}`;
}

/** A hash of the bytes before `offset`, which shows whether the log was rewritten. */
export function tailHash(path: string, offset: number): string {
  return hashOf(bytesAt(path, Math.max(0, offset - 512), Math.min(offset, 512)));
}

/** A log's records from `cursor` on. A file of prose is one record, `{path, document}`. */
export function* recordsOf(path: string, cursor: Cursor): Generator<Json> {
  if (/\.zst$/i.test(path)) return yield* linesOf(decompressed(path), cursor);
  if (isAppendable(path)) return yield* linesOf(blocksOf(path, cursor.offset, BLOCK_BYTES), cursor);
  if (fs.statSync(path).size > MOST_BYTES) {
    throw new UserError('limit', `${path} is larger than ${MOST_BYTES >> 20} MB.`, 'Only .jsonl logs may be.');
  }
  const document = readTextIfPresent(path) ?? '';
  const whole = /\.(?:md|txt)$/i.test(path) ? { path, document } : parseJsonObject(document);
  if (whole) yield whole;
  else yield* linesOf([Buffer.from(document)], cursor);
}

/** Saved again as UTF-16. */
function isWide(path: string): boolean {
  return /^(?:fffe|feff)$/.test(bytesAt(path, 0, 2).toString('hex'));
}

function bytesAt(path: string, offset: number, length: number): Buffer {
  const [bytes] = blocksOf(path, offset, length);
  return bytes ?? Buffer.alloc(0);
}

/** Each block overwrites the one before. */
function* blocksOf(path: string, from: number, size: number): Generator<Buffer> {
  const descriptor = fs.openSync(path, 'r');
  try {
    const block = Buffer.allocUnsafe(size);
    for (let at = from, read; (read = fs.readSync(descriptor, block, 0, size, at)) > 0; at += read) {
      yield block.subarray(0, read);
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

function* decompressed(path: string): Generator<Buffer> {
  const ready: Buffer[] = [];
  const stream = new Decompress((bytes) => ready.push(Buffer.from(bytes)));
  for (const block of blocksOf(path, 0, COMPRESSED_BLOCK_BYTES)) {
    stream.push(new Uint8Array(block));
    yield* ready.splice(0);
  }
  stream.push(new Uint8Array(), true);
  yield* ready;
}

function* linesOf(blocks: Iterable<Buffer>, cursor: Cursor): Generator<Json> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  for (const block of blocks) {
    let start = 0;
    for (let end; (end = block.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      const rest = block.subarray(start, end);
      const line = heldBytes > MOST_BYTES ? '?' : (heldBytes ? Buffer.concat([...held, rest]) : rest).toString().trim();
      cursor.offset += heldBytes + rest.length + 1;
      [held, heldBytes] = [[], 0];
      const record = line ? parseJsonObject(line) : undefined;
      if (record) yield record;
      else if (line) cursor.broken++;
    }
    heldBytes += block.length - start;
    if (heldBytes <= MOST_BYTES) held.push(Buffer.from(block.subarray(start)));
  }
  // A last line that does not parse is still being written.
  const last = heldBytes ? parseJsonObject(Buffer.concat(held).toString().trim()) : undefined;
  if (!last) return;
  cursor.offset += heldBytes;
  yield last;
}
