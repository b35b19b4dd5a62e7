import { join } from 'node:path';
import { diffChars } from 'diff';
import { removeQuietly, writeFileAtomic } from '../../platform/atomic-file';
import { readTextIfPresent } from '../../platform/files';
import { formatStateFile, parseJsonObject, refuseNewerFormat } from '../../platform/state-format';
import { stateHome } from '../../project/registry';
import { hashOf } from '../../text/hash';

/**
 * What a settings file cannot tell once we are in it: that it existed, empty, or had an empty list of its own. Only the
 * difference is kept, as the rest of the file may hold keys.
 */
export interface Original {
  /** The hash of what taking our entries out leaves. */
  left: string;
  /** In order: keep so many characters of that, or drop so many if negative, or insert this text. */
  edits: (number | string)[];
}

export function originalOf(text: string, left: string): Original {
  const edits = diffChars(left, text).map(({ added, removed, value }) =>
    added ? value : removed ? -value.length : value.length,
  );
  return { left: hashOf(left), edits };
}

/** The file's text before `connect`; undefined if that was not noted, or the user has edited the file since. */
export function restoreOriginal(path: string, left: string): string | undefined {
  const noted = parseJsonObject(readTextIfPresent(notePath(path)));
  refuseNewerFormat(noted, notePath(path));
  if (noted?.left !== hashOf(left) || !Array.isArray(noted.edits)) return undefined;
  let [text, at] = ['', 0];
  for (const edit of noted.edits as Original['edits']) {
    text += typeof edit === 'string' ? edit : left.slice(at, at + Math.max(0, edit));
    if (typeof edit === 'number') at += Math.abs(edit);
  }
  return text;
}

/** Without an `original`, it forgets the file. */
export function noteOriginal(path: string, original: Original | undefined): void {
  if (original) writeFileAtomic(notePath(path), formatStateFile({ path, ...original }));
  else removeQuietly(notePath(path));
}

function notePath(path: string): string {
  return join(stateHome(), 'connections', `${hashOf(path)}.json`);
}
