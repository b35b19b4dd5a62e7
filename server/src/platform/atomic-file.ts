import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorCode, explainWriteError } from './file-errors';

export interface WriteOptions {
  /** Survives a power cut, at the price of some milliseconds. For records; the index is a cache. */
  durable?: boolean;
  /** The file lies in the user's project: it keeps its permissions, or gets the usual ones, instead of being private. */
  inProject?: boolean;
}

export const PRIVATE_FILE = 0o600;
const PRIVATE_FOLDER = 0o700;
const TEMPORARY = /^\..+\.\d+-[a-z0-9]+\.tmp$/;
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

/** Replaces a file whole or not at all, and makes its folders. A list of chunks is written in order. */
export function writeFileAtomic(
  path: string,
  data: string | Uint8Array | readonly Uint8Array[],
  options: WriteOptions = {},
): void {
  const folder = dirname(path);
  const temporary = temporaryPathFor(path);
  try {
    fs.mkdirSync(folder, { recursive: true, mode: options.inProject ? undefined : PRIVATE_FOLDER });
    const existing = options.inProject ? fs.statSync(path, { throwIfNoEntry: false }) : undefined;
    const descriptor = fs.openSync(temporary, 'wx', options.inProject ? 0o666 : PRIVATE_FILE);
    try {
      if (existing) fs.fchmodSync(descriptor, existing.mode & 0o777);
      const chunks = typeof data === 'string' || data instanceof Uint8Array ? [data] : data;
      for (const chunk of chunks) fs.writeFileSync(descriptor, chunk);
      if (options.durable) fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    renameOver(temporary, path);
    if (options.durable) syncFolder(folder);
  } catch (error) {
    removeQuietly(temporary);
    throw explainWriteError(error, path);
  }
}

/** Makes a folder, and those above it, that only the user can enter. */
export function makePrivateFolder(path: string): void {
  try {
    fs.mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
  } catch (error) {
    throw explainWriteError(error, path);
  }
}

/** A hidden, unique name beside `path`, which `sweepTemporaries` recognizes. */
export function temporaryPathFor(path: string): string {
  return join(dirname(path), `.${basename(path)}.${process.pid}-${Math.random().toString(36).slice(2, 10)}0.tmp`);
}

/** Deletes what killed writers left in a folder. */
export function sweepTemporaries(folder: string): void {
  for (const name of fs.readdirSync(folder)) {
    if (!TEMPORARY.test(name)) continue;
    const stats = fs.lstatSync(join(folder, name), { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) removeQuietly(join(folder, name));
  }
}

/** For leftovers, where a failure costs only disk space and must not hide the caller's own result. */
export function removeQuietly(path: string): void {
  try {
    fs.rmSync(path, { force: true, recursive: true });
  } catch {
    // A later sweep takes it.
  }
}

/** Windows refuses to replace a file for as long as a virus scanner or a reader has it open. */
export function renameOver(from: string, to: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      return fs.renameSync(from, to);
    } catch (error) {
      const busy = process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error) ?? '');
      if (!busy || attempt > 20) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, attempt * 10);
    }
  }
}

function syncFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(folder, 'r');
  try {
    fs.fsyncSync(descriptor);
  } catch (error) {
    // Some network file systems cannot sync a folder.
    if (errorCode(error) !== 'EINVAL' && errorCode(error) !== 'ENOTSUP') throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}
