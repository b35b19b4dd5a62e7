import { isKnownPackage } from '../frameworks/active';
import type { PackageInfo } from '../model/project';

/** Most edits of a manifest, such as a new version, script or small library, change no link. */
export function affectLinks(before: readonly PackageInfo[], after: readonly PackageInfo[]): boolean {
  return JSON.stringify(before.map(readByLinker)) !== JSON.stringify(after.map(readByLinker));
}

function readByLinker({ dependencies, ...rest }: PackageInfo): unknown {
  const names = dependencies.map(({ name }) => name).sort();
  // In Python, any dependency may hide a folder of its name.
  const telling = rest.ecosystem === 'python' ? names : names.filter(isKnownPackage);
  return [rest, telling, names.length === 0];
}
