import { isKnownPackage } from '../frameworks/active';
import { type FileKey, splitFileKey } from '../model/ids';
import type { PackageInfo } from '../model/project';

/** Most edits of a manifest, such as a new version, script or small library, change no link. */
export function affectLinks(before: readonly PackageInfo[], after: readonly PackageInfo[], files: FileKey[]): boolean {
  // In Python, a dependency hides a folder of its name.
  const modules = files.filter((key) => key.endsWith('.py'));
  const folders = new Set(modules.flatMap((key) => splitFileKey(key).path.split('/').slice(0, -1)));
  const readByLinker = ({ dependencies, ...rest }: PackageInfo): unknown => {
    const names = dependencies.map(({ name }) => name.toLowerCase()).sort();
    return [rest, names.filter((name) => isKnownPackage(name) || folders.has(name)), names.length === 0];
  };
  return JSON.stringify(before.map(readByLinker)) !== JSON.stringify(after.map(readByLinker));
}
