import { join } from 'node:path';
import { writeFileAtomic } from '../platform/atomic-file';
import { readTextIfPresent } from '../platform/files';
import { formatStateFile, parseJsonObject, refuseNewerFormat } from '../platform/state-format';
import { type Json, objectOf } from './logs/log';

/** A file of the memory folder; empty if it is missing or damaged. */
export function readMemoryFile(folder: string, name: string): Json {
  const file = parseJsonObject(readTextIfPresent(join(folder, name)));
  refuseNewerFormat(file, join(folder, name));
  return objectOf(file);
}

export function writeMemoryFile(folder: string, name: string, value: object): void {
  writeFileAtomic(join(folder, name), formatStateFile(value));
}
