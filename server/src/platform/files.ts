import fs from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { decodeText } from '../text/decode';
import { errorCode, isMissing } from './file-errors';

/** Undefined where nothing can be reached: missing, a loop of links, or no permission to look. */
export function statIfPresent(
  path: string,
  options: { followLinks: boolean } = { followLinks: true },
): fs.Stats | undefined {
  try {
    return (options.followLinks ? fs.statSync : fs.lstatSync)(path, { throwIfNoEntry: false });
  } catch (error) {
    if (['ENOTDIR', 'ELOOP', 'EACCES', 'EPERM', 'ENAMETOOLONG'].includes(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** Undefined unless `path` is a regular text file; reading a pipe or a device could block for ever. */
export function readTextIfPresent(path: string): string | undefined {
  if (!statIfPresent(path)?.isFile()) return undefined;
  try {
    return decodeText(fs.readFileSync(path));
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** The names in a folder, sorted; none if it is missing. */
export function listIfPresent(folder: string): string[] {
  try {
    return fs.readdirSync(folder).sort();
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

/** An absolute path with links resolved, as far as it exists. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  try {
    return fs.realpathSync.native(absolute);
  } catch {
    const parent = dirname(absolute);
    return parent === absolute ? absolute : join(realPath(parent), basename(absolute));
  }
}

/** `path` relative to `folder`, with `/`; empty for the folder itself, and undefined if it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  if (inner === '..' || inner.startsWith(`..${sep}`) || isAbsolute(inner)) return undefined;
  return sep === '/' ? inner : inner.replaceAll(sep, '/');
}

/** The folder, then each one above it. */
export function ancestorsOf(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)];
}

/** The folder itself or, where it is gone or not yet made, the nearest one above it. */
export function nearestFolder(folder: string): string {
  return ancestorsOf(folder).find((it) => statIfPresent(it)?.isDirectory()) ?? folder;
}

export function isWritable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
