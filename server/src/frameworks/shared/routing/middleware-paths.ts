import type { MiddlewareFinding } from './findings';
import { finishPattern } from './patterns';

const ANY_SEGMENT = /^(\{\w+\}|\*)$/;

/** The middleware that runs for every request of this method and path. */
export function middlewareFor(all: readonly MiddlewareFinding[], path: string, method?: string): MiddlewareFinding[] {
  const segments = all.length > 0 ? segmentsOf(path) : [];
  return all.filter(({ method: only, parameter, prefix, isExact }) => {
    if (only !== undefined && only !== method) return false;
    if (parameter !== undefined && !path.includes(`{${parameter}}`)) return false;
    const wanted = segmentsOf(prefix.replace(/\*$/, ''));
    const isLongEnough = isExact ? segments.length === wanted.length : segments.length >= wanted.length;
    return isLongEnough && beginsWith(segments, wanted);
  });
}

/** Whether middleware with this prefix may run for anything below `folder`. */
export function mayOverlap(prefix: string, folder: string): boolean {
  const segments = segmentsOf(folder);
  return beginsWith(segments, segmentsOf(prefix).slice(0, segments.length));
}

function beginsWith(segments: readonly string[], wanted: readonly string[]): boolean {
  return wanted.every((it, at) => it === segments[at] || ANY_SEGMENT.test(it));
}

export function segmentsOf(path: string): string[] {
  return finishPattern(path).pattern.split('/').filter(Boolean);
}
