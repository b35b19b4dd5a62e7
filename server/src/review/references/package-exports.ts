import { parse } from 'jsonc-parser';
import { type FileKey, keyOf } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

/** Imports of a path that a package of the workspace has taken out of its `exports`, although the file is still there. */
export function lostPackageExports({ before, after, written }: Change): LostUse[] {
  const changed = after.index.packages().filter((it) => it.ecosystem === 'npm' && written.includes(keyOf(it)));
  return changed.flatMap(({ name, ...manifest }) => {
    const [had, has] = [before, after].map((state) => subpathsOf(state, keyOf(manifest))) as [string[], string[]];
    const isServed = (subpath: string): boolean =>
      has.some((it) => new RegExp(`^${escapePattern(it).replace('\\*', '.+')}$`).test(subpath));
    const lost = name && has.length > 0 ? had.filter((it) => it.startsWith('./') && !isServed(it)) : [];
    return lost.flatMap((subpath) => {
      const subject = `${name}${subpath.slice(1)}`;
      const imported = new RegExp(`(from|import|require)\\s*\\(?['"]${escapePattern(subject)}['"]`);
      return after.sourceLinesWith(name ?? '', imported).map((at) => ({
        subject,
        problem: `${manifest.path} no longer exports ${subpath}, which is still imported.`,
        remedy: 'Export it again, or change the import.',
        at,
        doubt: 'an alias may resolve it',
      }));
    });
  });
}

function subpathsOf(state: Inspector, manifest: FileKey): string[] {
  const { exports } = (parse(state.read(manifest) ?? '') ?? {}) as { exports?: unknown };
  if (exports === undefined || exports === null) return [];
  return typeof exports === 'object' ? Object.keys(exports) : ['.'];
}
