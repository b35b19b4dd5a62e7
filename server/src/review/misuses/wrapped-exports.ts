import type { CodeFile } from '../../graph/code-file';
import type { Expr } from '../../model/code-facts';
import { type FileKey, type Location, locationOf } from '../../model/ids';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from '../references/lost-imports';

/** `module.exports = router` is now `module.exports = { router }`, and a `require` still takes the whole for the part. */
export function wrappedExports(change: Change): LostUse[] {
  const { before, after, written } = change;
  return written.flatMap((key) => {
    const [old, now] = [before.codebase.file(change.fileBefore(key)), after.codebase.file(key)];
    const whole = old?.lastNameOf(wholeExportOf(old));
    if (!now || !whole || !exportsObjectWith(now, whole)) return [];
    const problem = `${now.path} now exports an object that holds ${whole}, but is still used as ${whole} itself.`;
    const uses = after.index.filesUsing(key).flatMap((user) => usesOfWhole(after, user, key));
    return uses
      .filter((at) => change.isUnedited(at))
      .map((at) => ({ subject: whole, problem, remedy: `Take { ${whole} } from it.`, at }));
  });
}

function wholeExportOf({ code }: CodeFile): Expr | undefined {
  return code.exports.find(([name]) => name === '=')?.[1];
}

function exportsObjectWith(file: CodeFile, name: string): boolean {
  const literal = wholeExportOf(file);
  return typeof literal === 'object' && literal?.kind === 'object' && literal.properties.some(([key]) => key === name);
}

/** Where a file calls the module, or gives it to `use`. A member that it lacks is another rule's. */
function usesOfWhole({ codebase }: Inspector, user: FileKey, module: FileKey): Location[] {
  const file = codebase.file(user);
  if (!file) return [];
  const isWhole = (expr: Expr): boolean => {
    const value = file.boundTo(expr);
    const isImport = typeof value === 'object' && value?.kind === 'import' && /^(=|default)$/.test(value.name ?? '');
    return isImport && codebase.resolveImport(file, value.index).key === module;
  };
  return file.code.calls
    .filter(({ callee, args }) => isWhole(callee) || (file.lastNameOf(callee) === 'use' && args.some(isWhole)))
    .map(({ line }) => locationOf(user, line));
}
