import type { Expr } from '../../model/code-facts';
import type { CodeFile } from '../code-file';
import { dependsOn } from '../../model/dependencies';
import type { FileKey } from '../../model/ids';
import type { Resolution } from '../import-resolver';
import type { Evaluator } from './evaluator';
import { externalRoot, is, type ModuleValue, UNKNOWN, type Value } from './values';

type ImportExpr = Extract<Expr, { kind: 'import' }>;

/** The module that `specifier` resolved to from `file`. */
function moduleValue(evaluator: Evaluator, file: CodeFile, specifier: string, { key, folder }: Resolution): Value {
  if (key === undefined && folder === undefined) return externalRoot(specifier, file.semantics.packageOf(specifier));
  const target = evaluator.codebase.file(key);
  if (key !== undefined) evaluator.dependOn(target?.dependency ?? dependsOn.file(key));
  if (target && !evaluator.codebase.isIndexed(target.key)) dependOnImportsOf(evaluator, target);
  return target || folder !== undefined ? { kind: 'module', file: target, folder } : UNKNOWN;
}

/** A file that is not indexed has no links of its own, through which a change would reach its importers. */
function dependOnImportsOf(evaluator: Evaluator, file: CodeFile): void {
  const { codebase } = evaluator;
  for (const barrel of [file, ...codebase.barrelTargets(file)]) {
    evaluator.dependOn(dependsOn.layout(barrel.key));
    for (const index of barrel.code.imports.keys())
      for (const probe of codebase.resolveImport(barrel, index).probes) evaluator.dependOn(probe);
  }
}

/** A barrel stands in for an ignored one that it passes on. */
export function dependOnReexport(evaluator: Evaluator, key: FileKey): void {
  const { codebase } = evaluator;
  evaluator.dependOn(dependsOn.reexport(key));
  const ignored = codebase.isIndexed(key) ? undefined : codebase.file(key);
  if (!ignored) return;
  dependOnImportsOf(evaluator, ignored);
  for (const target of codebase.barrelTargets(ignored)) evaluator.dependOn(dependsOn.reexport(target.key));
}

export function importedModule(evaluator: Evaluator, file: CodeFile, index: number): Value {
  return moduleValue(
    evaluator,
    file,
    file.code.imports[index]?.specifier ?? '',
    evaluator.codebase.resolveImport(file, index),
  );
}

export function importValue(evaluator: Evaluator, file: CodeFile, { index, name }: ImportExpr, isType: boolean): Value {
  const module = importedModule(evaluator, file, index);
  if (name === undefined) return module;
  if (!is(module, 'module')) return name === '=' ? module : evaluator.member(module, name);
  if (name === '=') return required(evaluator, module);
  // `from . import views` in a package's own `__init__.py` names the submodule, not itself.
  const found = module.file === file ? submodule(evaluator, module, name) : undefined;
  return found ?? moduleMember(evaluator, module, name, isType) ?? (name === 'default' ? module : UNKNOWN);
}

/** What `require` gives: the value of `module.exports`, with whatever was added to it afterwards. */
export function required(evaluator: Evaluator, module: ModuleValue): Value {
  const { file } = module;
  const whole = file && exportedValue(evaluator, file, '=', false);
  if (!file || whole === undefined) return module;
  if (typeof whole !== 'object' || whole === null) return whole;
  const get = (name: string): Value | undefined =>
    exportedValue(evaluator, file, name, false) ?? whole.added?.get(name);
  return { ...whole, added: { kind: 'object', get, keys: () => whole.added?.keys() ?? [] } };
}

/** The file and expression behind an export, through `export *`. */
export function findExport(
  evaluator: Evaluator,
  file: CodeFile,
  name: string,
  isType: boolean,
): { file: CodeFile; value: Expr } | undefined {
  evaluator.dependOnName(file, name);
  const names = isType ? [`type:${name}`, name] : [name];
  for (const candidate of names) {
    const value = file.exports.get(candidate);
    if (value !== undefined) return { file, value };
  }
  if (file.code.reexports.length === 0) return undefined;
  const reexports = evaluator.codebase.reexports(file);
  const target = names.map((candidate) => reexports.get(candidate)).find(Boolean);
  return target && findExport(evaluator, target, name, isType);
}

function exportedValue(evaluator: Evaluator, file: CodeFile, name: string, isType: boolean): Value | undefined {
  const found = findExport(evaluator, file, name, isType);
  if (!found) return undefined;
  const frame = evaluator.moduleFrame(found.file);
  return isType ? evaluator.evaluateType(found.value, frame) : evaluator.evaluate(found.value, frame);
}

export function moduleMember(
  evaluator: Evaluator,
  module: ModuleValue,
  name: string,
  isType = false,
): Value | undefined {
  const { file } = module;
  const exported = file && exportedValue(evaluator, file, name, isType);
  if (exported !== undefined) return exported;
  if (file?.exports.has('=')) {
    const whole = exportedValue(evaluator, file, '=', false) ?? UNKNOWN;
    return name === 'default'
      ? whole
      : is(whole, 'external')
        ? evaluator.member(whole, name)
        : evaluator.ownMember(whole, name);
  }
  return (
    submodule(evaluator, module, name) ??
    (file && name !== 'default' ? fromLibraryBarrel(evaluator, file, name) : undefined)
  );
}

/** A name that the project does not declare may come from a library that the file exports again whole. */
export function fromLibraryBarrel(evaluator: Evaluator, file: CodeFile, name: string): Value | undefined {
  const libraries = file.code.reexports
    .map((index) => importedModule(evaluator, file, index))
    .filter((it) => is(it, 'external'));
  // In Python the last one wins, and a framework mostly follows the standard library.
  const library = libraries.at(file.semantics.hasStarImports ? -1 : 0);
  return library && evaluator.member(library, name);
}

function submodule(evaluator: Evaluator, { folder }: ModuleValue, name: string): ModuleValue | undefined {
  if (folder === undefined) return undefined;
  const { key, folder: inner, probes } = evaluator.codebase.resolver.submodule(evaluator.home.semantics, folder, name);
  for (const probe of probes) evaluator.dependOn(probe);
  if (key !== undefined) evaluator.dependOn(dependsOn.file(key));
  return key === undefined && inner === undefined
    ? undefined
    : { kind: 'module', file: evaluator.codebase.file(key), folder: inner };
}

export function exportNames(evaluator: Evaluator, { file }: ModuleValue): string[] {
  if (!file) return [];
  for (const { key } of [file, ...evaluator.codebase.barrelTargets(file)]) evaluator.dependOn(dependsOn.layout(key));
  const whole = exportedValue(evaluator, file, '=', false);
  const names = [...file.exports.keys(), ...evaluator.codebase.reexports(file).keys()];
  const own = names.filter((name) => name !== '=' && !name.startsWith('type:'));
  return [...new Set([...own, ...(is(whole, 'object') ? evaluator.keys(whole) : [])])];
}

/** The module that `specifier` would import from `from`. */
export function moduleNamed(evaluator: Evaluator, from: CodeFile, specifier: string): Value {
  const resolution = evaluator.codebase.resolver.resolve(from.key, specifier, from.semantics);
  for (const probe of resolution.probes) evaluator.dependOn(probe);
  return moduleValue(evaluator, from, specifier, resolution);
}
