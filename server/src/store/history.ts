import fs from 'node:fs';
import { join } from 'node:path';
import type { StateLocation } from '../model/project';
import { makePrivateFolder, PRIVATE_FILE } from '../platform/atomic-file';
import { explainWriteError } from '../platform/file-errors';
import { STATE_FORMAT } from '../platform/state-format';

export interface HistoryEvent {
  /** `initialized`, `index-updated`, ... */
  event: string;
  [detail: string]: unknown;
}

/** Adds a line to today's history. It is one append, so worktrees, which lock apart, can share the file. */
export function appendHistory(state: StateLocation, event: HistoryEvent): void {
  const time = new Date().toISOString();
  const folder = join(state.recordsDir, 'history');
  const path = join(folder, `${time.slice(0, 10)}.jsonl`);
  const line = `${JSON.stringify({ formatVersion: STATE_FORMAT, time, ...event })}\n`;
  makePrivateFolder(folder);
  try {
    const descriptor = fs.openSync(path, 'a+', PRIVATE_FILE);
    try {
      fs.writeFileSync(descriptor, endsMidLine(descriptor) ? `\n${line}` : line);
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
