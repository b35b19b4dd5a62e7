import fs from 'node:fs';
import { crc32 } from 'node:zlib';
import { PRIVATE_FILE } from '../../platform/atomic-file';
import { CorruptIndexError } from './errors';

/** Where some bytes lie in a file, and their checksum. */
export type Extent = [offset: number, length: number, checksum: number];

const STAGING_BYTES = 1 << 20;

/** The offset is part of it, so that neither zeroed nor misplaced bytes pass. */
function checksumAt(offset: number, bytes: Uint8Array): number {
  return (crc32(bytes) ^ (offset + 1)) >>> 0;
}

/** Writes a new file from front to back, in blocks that can each be read and checked alone. */
export class BlockWriter {
  private readonly descriptor: number;
  private readonly staging = Buffer.allocUnsafe(STAGING_BYTES);
  private staged = 0;
  private flushed = 0;

  constructor(path: string) {
    this.descriptor = fs.openSync(path, 'wx+', PRIVATE_FILE);
  }

  append(data: string | Uint8Array): Extent {
    const offset = this.flushed + this.staged;
    const mostBytes = typeof data === 'string' ? data.length * 3 : data.length;
    if (this.staged + mostBytes > STAGING_BYTES) this.flush();
    if (mostBytes > STAGING_BYTES) {
      const bytes = typeof data === 'string' ? Buffer.from(data) : data;
      this.write(bytes);
      return [offset, bytes.length, checksumAt(offset, bytes)];
    }
    const start = this.staged;
    if (typeof data === 'string') {
      this.staged += this.staging.write(data, start);
    } else {
      this.staging.set(data, start);
      this.staged += data.length;
    }
    return [offset, this.staged - start, checksumAt(offset, this.staging.subarray(start, this.staged))];
  }

  /** One whole block. The bytes are valid only until the next `append`. */
  readBack(offset: number, length: number): Buffer {
    const start = offset - this.flushed;
    return start < 0 ? readRange(this.descriptor, offset, length) : this.staging.subarray(start, start + length);
  }

  flush(): void {
    this.write(this.staging.subarray(0, this.staged));
    this.staged = 0;
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }

  private write(bytes: Uint8Array): void {
    fs.writeFileSync(this.descriptor, bytes);
    this.flushed += bytes.length;
  }
}

const unreachable = new FinalizationRegistry<number>((descriptor) => fs.close(descriptor, () => {}));

/** Holds its file open, so that it can still be read after another process has deleted it. */
export class BlockReader {
  readonly size: number;
  private descriptor: number | undefined;

  constructor(path: string) {
    this.descriptor = fs.openSync(path, 'r');
    this.size = fs.fstatSync(this.descriptor).size;
    unreachable.register(this, this.descriptor, this);
  }

  read([offset, length, checksum]: Extent): Buffer {
    const bytes = this.readUnchecked(offset, length);
    if (checksumAt(offset, bytes) !== checksum) throw new CorruptIndexError('a checksum does not match');
    return bytes;
  }

  readUnchecked(offset: number, length: number): Buffer {
    if (this.descriptor === undefined) throw new Error('The working index was read after it was closed.');
    if (offset < 0 || offset + length > this.size) throw new CorruptIndexError('a block lies outside the file');
    const bytes = readRange(this.descriptor, offset, length);
    if (bytes.length < length) throw new CorruptIndexError('the snapshot was cut short');
    return bytes;
  }

  close(): void {
    if (this.descriptor === undefined) return;
    unreachable.unregister(this);
    fs.closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}

/** Shorter than `length` only where the file ends. */
export function readRange(descriptor: number, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  let filled = 0;
  while (filled < length) {
    const got = fs.readSync(descriptor, bytes, filled, length - filled, offset + filled);
    if (got === 0) return bytes.subarray(0, filled);
    filled += got;
  }
  return bytes;
}
