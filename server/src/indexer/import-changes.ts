import type { CodeFile } from '../graph/code-file';
import type { Codebase } from '../graph/codebase';
import type { FileKey } from '../model/ids';

export interface CodeStates {
  before: Codebase;
  after: Codebase;
}

/** Whether a specifier that both versions of a file have names another file now. */
export function keptImportLeadsElsewhere({ before, after }: CodeStates, key: FileKey): boolean {
  const specifiersIn = (state: Codebase): string[] => state.file(key)?.code.imports.map((it) => it.specifier) ?? [];
  const old = new Set(specifiersIn(before));
  return specifiersIn(after).some(
    (it) => old.has(it) && before.resolver.resolve(key, it).key !== after.resolver.resolve(key, it).key,
  );
}

/** The names that a barrel's `export *` lines gain, lose or take from another file. Undefined where any name may be one. */
export function changedReexports({ before, after }: CodeStates, key: FileKey): string[] | undefined {
  const [was, barrel] = [before.file(key), after.file(key)];
  if (!was || !barrel || passesOnUnseen(before, was) || passesOnUnseen(after, barrel)) return undefined;
  const [old, now] = [before.reexports(was), after.reexports(barrel)];
  return [...old.keys(), ...now.keys()].filter((name) => old.get(name)?.key !== now.get(name)?.key);
}

/** Such as a library, or an ignored file. */
function passesOnUnseen(state: Codebase, barrel: CodeFile): boolean {
  return [barrel, ...state.barrelTargets(barrel)].some((file) =>
    file.code.reexports.some((index) => state.resolveImport(file, index).key === undefined),
  );
}
