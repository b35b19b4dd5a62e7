import fs from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { removeQuietly } from '../../platform/atomic-file';
import { readTextIfPresent, statIfPresent } from '../../platform/files';
import { parseJsonObject } from '../../platform/state-format';
import type { Manifest } from '../../store/manifest';
import { viewPaths } from '../../store/views';
import { SNAPSHOT_VIEW } from '../session/repositories';

/** Those that the manifest does not list. */
const OTHER_VIEWS = ['indexes/knowledge.json', 'indexes/decisions.json', SNAPSHOT_VIEW];

/** The JSON files that are gone or not as they were written. Without `deep`, no list is read. */
export function damagedViews(stateDir: string, manifest: Manifest, deep: boolean): string[] {
  const isSound = (view: string, { bytes, checksum }: { bytes?: number; checksum?: number } = {}): boolean => {
    const path = join(stateDir, view);
    const stats = statIfPresent(path);
    if (!stats?.isFile() || (bytes !== undefined && stats.size !== bytes)) return false;
    if (view === SNAPSHOT_VIEW) return parseJsonObject(readTextIfPresent(path)) !== undefined;
    if (!deep) return true;
    return checksum === undefined ? isRecordList(fs.readFileSync(path)) : crc32(fs.readFileSync(path)) === checksum;
  };
  return [
    ...viewPaths().flatMap(([name, view]) => (isSound(view, manifest.views[name]) ? [] : view)),
    ...OTHER_VIEWS.filter((view) => !isSound(view)),
  ];
}

/** The next refresh then writes each anew, whatever it remembers of them. */
export function removeViews(stateDir: string): void {
  for (const view of [...viewPaths().map(([, path]) => path), ...OTHER_VIEWS]) removeQuietly(join(stateDir, view));
}

/** Line by line, as the symbols of a large project would take gigabytes as objects. */
function isRecordList(bytes: Buffer): boolean {
  const end = bytes.length - ']\n'.length;
  if (bytes.toString('latin1', 0, 2) !== '[\n' || bytes.toString('latin1', end - 1) !== '\n]\n') return false;
  for (let start = 2; start < end;) {
    const next = bytes.indexOf('\n', start) + 1;
    const separator = next < end ? ',\n' : '\n';
    const line = bytes.toString('utf8', start, next);
    if (!line.endsWith(separator) || !parseJsonObject(line.slice(0, -separator.length))) return false;
    start = next;
  }
  return true;
}
