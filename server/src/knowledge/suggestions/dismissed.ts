import { basename, join } from 'node:path';
import type { StateLocation } from '../../model/project';
import { writeFileAtomic } from '../../platform/atomic-file';
import { listIfPresent } from '../../platform/files';
import { formatStateFile } from '../../platform/state-format';

/** One file for each, so that two writers lose nothing. It holds no words. */
function folderOf({ recordsDir }: StateLocation): string {
  return join(recordsDir, 'dismissed-suggestions');
}

export function dismissedIds(state: StateLocation): Set<string> {
  return new Set(listIfPresent(folderOf(state)).map((name) => basename(name, '.json')));
}

export function dismiss(state: StateLocation, id: string): void {
  writeFileAtomic(join(folderOf(state), `${id}.json`), formatStateFile({ id, at: new Date().toISOString() }));
}
