import { join } from 'node:path';
import { readTextIfPresent } from '../platform/files';
import { parseJsonObject, refuseNewerFormat } from '../platform/state-format';

export const VIEW_FORMAT = 1;

export interface Manifest {
  formatVersion: number;
  /** When the index was last found, or made, equal to the files. */
  indexedAt: string;
  counts: Record<string, number>;
  /** What each view was written from, and its size and CRC-32, to tell one that is behind or damaged. */
  views: Record<string, { revision: string; bytes: number; checksum?: number }>;
}

export function readManifest(stateDir: string): Manifest | undefined {
  const manifest = parseJsonObject(readTextIfPresent(manifestPath(stateDir)));
  refuseNewerFormat(manifest, manifestPath(stateDir));
  return manifest?.views && manifest.counts ? (manifest as unknown as Manifest) : undefined;
}

export function manifestPath(stateDir: string): string {
  return join(stateDir, 'indexes/manifest.json');
}
