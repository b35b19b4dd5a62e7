import type { Stamp } from '../store/index-layout';

/** File times come from a clock that ticks every few milliseconds, and on some file systems every two seconds. */
const FINE_TICK_MS = 50;
const COARSE_TICK_MS = 2500;

export function stampOf({ size, mtimeMs, ctimeMs }: Stamp, readAt: number): Stamp {
  const tick = mtimeMs % 1000 === 0 && ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  return { size, mtimeMs, ctimeMs, racy: readAt - ctimeMs < tick || undefined };
}

export function isUnchanged(before: Stamp, now: Stamp): boolean {
  return !before.racy && before.size === now.size && before.mtimeMs === now.mtimeMs && before.ctimeMs === now.ctimeMs;
}
