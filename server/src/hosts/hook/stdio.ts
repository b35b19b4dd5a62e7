import { fstatSync, readSync, writeSync } from 'node:fs';
import { errorCode } from '../../platform/file-errors';

// By descriptor, since setting up `process.stdin` and `process.stdout` takes a sixth of a quiet hook's time.
const [STDIN, STDOUT] = [0, 1];
const CHUNK_BYTES = 1 << 16;

/** A pipe that is shared with another process may be set not to block. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Empty at a terminal, where nobody is about to send anything. */
export function readStdin(): Buffer {
  const chunks: Buffer[] = [];
  for (let isOpen = !fstatSync(STDIN).isCharacterDevice(); isOpen;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = whenReady(() => readSync(STDIN, chunk));
    chunks.push(chunk.subarray(0, length));
    isOpen = length > 0;
  }
  return Buffer.concat(chunks);
}

export function writeStdout(text: string): void {
  const bytes = Buffer.from(text);
  try {
    for (let written = 0; written < bytes.length;) written += whenReady(() => writeSync(STDOUT, bytes, written));
  } catch (error) {
    // The agent has stopped waiting.
    if (errorCode(error) !== 'EPIPE') throw error;
  }
}
