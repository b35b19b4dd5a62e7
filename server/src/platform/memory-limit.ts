import { getHeapStatistics } from 'node:v8';
import { UserError } from '../model/errors';

const MEGABYTE = 2 ** 20;
/** V8's limit includes the young generation, in which nothing can stay. */
const YOUNG_GENERATION = 48 * MEGABYTE;
const USABLE_SHARE = 0.9;

/** V8 ends a process that runs out of memory with a dump that nothing can catch, so long work asks before it goes on. */
export function requireMemory(bytes = 0): void {
  const { heap_size_limit: whole, used_heap_size: used } = getHeapStatistics();
  const limit = whole - YOUNG_GENERATION;
  if (used + bytes < limit * USABLE_SHARE) return;
  const megabytes = Math.round(limit / MEGABYTE);
  throw new UserError(
    'limit',
    `Indexing needs more than the ${megabytes} MB of memory that Node.js may use. The index is as it was.`,
    `Set NODE_OPTIONS=--max-old-space-size=${Math.max(1024, 2 * megabytes)}, or name large folders under exclude: in ai-context.yaml.`,
  );
}
