import { join } from 'node:path';
import type { StateLocation } from '../model/project';
import { appendJsonLine } from '../platform/json-lines';

export interface HistoryEvent {
  /** `initialized`, `index-updated`, ... */
  event: string;
  [detail: string]: unknown;
}

export function appendHistory(state: StateLocation, event: HistoryEvent): void {
  const time = new Date().toISOString();
  appendJsonLine(join(state.recordsDir, 'history', `${time.slice(0, 10)}.jsonl`), { time, ...event });
}
