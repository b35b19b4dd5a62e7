import { join } from 'node:path';
import { removeQuietly, writeFileAtomic } from '../platform/atomic-file';
import { listIfPresent, readTextIfPresent, statIfPresent } from '../platform/files';
import { INDEX_LAYOUT } from './index-layout';

const USUAL = 'working-index';
const OWN = `${USUAL}-${INDEX_LAYOUT}`;
/** Holds the newest layout that has been written to the usual folder. */
const MARK = join('metadata', 'newest-layout');

/** The usual folder, unless this release has had to share the state with one of another layout. */
export function indexFolder(stateDir: string): string {
  return statIfPresent(join(stateDir, OWN)) ? join(stateDir, OWN) : join(stateDir, USUAL);
}

/**
 * Where to build an index while `indexFolder` holds one of the layout `found`. An update replaces an older layout once.
 * If that comes back, or is newer, another installed release is using it, and this one moves aside.
 */
export function claimIndexFolder(stateDir: string, found: number | undefined): string {
  const newest = Number(readTextIfPresent(join(stateDir, MARK)) ?? 0);
  const isShared = found !== undefined && found !== INDEX_LAYOUT && Math.max(found, newest) >= INDEX_LAYOUT;
  if (isShared) return join(stateDir, OWN);
  if (newest < INDEX_LAYOUT) writeFileAtomic(join(stateDir, MARK), String(INDEX_LAYOUT));
  return indexFolder(stateDir);
}

/** They may hold what must no longer be stored. A release that is still in use builds its own again. */
export function removeOtherIndexes(stateDir: string): void {
  const others = listIfPresent(stateDir).filter((name) => name.startsWith(USUAL));
  for (const path of others.map((name) => join(stateDir, name)))
    if (path !== indexFolder(stateDir)) removeQuietly(path);
}
