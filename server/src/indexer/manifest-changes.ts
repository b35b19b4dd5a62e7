import { isKnownPackage } from '../frameworks/active';
import { dependsOn } from '../model/dependencies';
import { type FileKey, keyOf, splitFileKey } from '../model/ids';
import type { PackageInfo } from '../model/project';

/** Most edits of a manifest, such as a new version, script or small library, change no link. */
export function affectLinks(before: readonly PackageInfo[], after: readonly PackageInfo[], files: FileKey[]): boolean {
  // In Python, a dependency hides a folder of its name.
  const modules = files.filter((key) => key.endsWith('.py'));
  const folders = new Set(modules.flatMap((key) => splitFileKey(key).path.split('/').slice(0, -1)));
  const readByLinker = ({ dependencies, subpaths: _subpaths, ...rest }: PackageInfo): unknown => {
    const names = dependencies.map(({ name }) => name.toLowerCase()).sort();
    return [rest, names.filter((name) => isKnownPackage(name) || folders.has(name)), names.length === 0];
  };
  return JSON.stringify(before.map(readByLinker)) !== JSON.stringify(after.map(readByLinker));
}

/** The dependency keys of the entries of `exports` that have come, gone or changed. */
export function changedSubpaths(before: readonly PackageInfo[], after: readonly PackageInfo[]): string[] {
  const hashesIn = (packages: readonly PackageInfo[]): Map<string, string> =>
    new Map(
      packages.flatMap((info) =>
        Object.entries(info.subpaths ?? {}).map(([subpath, hash]) => [dependsOn.subpath(keyOf(info), subpath), hash]),
      ),
    );
  const [old, now] = [hashesIn(before), hashesIn(after)];
  return [...new Set([...old.keys(), ...now.keys()])].filter((key) => old.get(key) !== now.get(key));
}
