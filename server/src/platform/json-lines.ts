import fs from 'node:fs';
import { dirname } from 'node:path';
import { makePrivateFolder, PRIVATE_FILE } from './atomic-file';
import { explainWriteError } from './file-errors';
import { STATE_FORMAT } from './state-format';

/** Adds one versioned line in one append, so that writers which lock apart can share the file. Returns its new size. */
export function appendJsonLine(path: string, value: object, { durable = false }: { durable?: boolean } = {}): number {
  const line = `${JSON.stringify({ formatVersion: STATE_FORMAT, ...value })}\n`;
  makePrivateFolder(dirname(path));
  try {
    const descriptor = fs.openSync(path, 'a+', PRIVATE_FILE);
    try {
      fs.writeFileSync(descriptor, endsMidLine(descriptor) ? `\n${line}` : line);
      if (durable) fs.fsyncSync(descriptor);
      return fs.fstatSync(descriptor).size;
    } finally {
      fs.closeSync(descriptor);
    }
  } catch (error) {
    throw explainWriteError(error, path);
  }
}

/** A line that a crash cut short must not spoil the next. */
function endsMidLine(descriptor: number): boolean {
  const { size } = fs.fstatSync(descriptor);
  const last = Buffer.alloc(1);
  return size > 0 && fs.readSync(descriptor, last, 0, 1, size - 1) === 1 && last.toString() !== '\n';
}
