import fs from 'node:fs';
import { extname, join } from 'node:path';
import { messageOf } from '../../model/errors';
import { pathWithin, realPath, statIfPresent } from '../../platform/files';
import { MAX_FILE_BYTES } from '../../project/exclusions';
import { type RawText, rawTextOf } from '../../text/raw-text';
import { Uneditable } from './part';

export interface SettingsFile extends RawText {
  /** With links followed. */
  path: string;
  /** Absent if it does not exist. */
  bytes?: Buffer;
}

/** One of a client's files in the project. Throws `Uneditable`. */
export function readSettingsFile(root: string, name: string): SettingsFile {
  const path = realPath(join(root, name));
  const inner = pathWithin(root, path);
  if (!inner || /(?:^|\/)\.git\//i.test(inner)) throw new Uneditable('leads out of the project');
  if (extname(path).replace('.jsonc', '.json') !== extname(name)) throw new Uneditable('leads to another kind of file');
  const stats = statIfPresent(path, { followLinks: false });
  if (!stats) return { path, text: '', encode: (text) => Buffer.from(text, 'latin1') };
  if (!stats.isFile()) throw new Uneditable('is not a file');
  if (stats.size > MAX_FILE_BYTES) throw new Uneditable('is larger than 1 MB');
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(path);
  } catch (error) {
    throw new Uneditable(`cannot be read (${messageOf(error)})`);
  }
  const raw = rawTextOf(bytes);
  if (!raw) throw new Uneditable('is not text');
  return { path, bytes, ...raw };
}
