import { posix } from 'node:path';
import type { CodeFile } from '../../graph/code-file';
import { importedModule } from '../../graph/evaluator/modules';
import { is, type ModuleValue } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import type { Tracer } from '../../graph/linker/tracer';
import { isScript } from '../../languages/file-kinds';
import type { Expr } from '../../model/code-facts';
import type { SymbolNode } from '../../model/graph';
import { keyOf, locationOf } from '../../model/ids';
import { escapePattern, wholeWord } from '../../text/patterns';
import { wordsOf } from '../../text/words';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import { exportStatus, isTried, type LostUse } from './lost-imports';
import { hasAutoImports, isBuiltIn, isReadLoosely } from './lost-members';
import { classOf, lookUp, type Mention } from './mentions';

/** With what stands in the code for it. */
type Invented = LostUse & { written: string };

const ONLY_TYPES = /\.(pyi|d\.[cm]?ts)$/;
const COMMON_JS = /\bmodule\.exports\b|^\s*exports\./m;
const REMEDY = 'Correct the name, or add what it names.';
/** What tools write before a build, and what only a bundler can load. */
const NO_SOURCE = /[$+?!]|\bgen(erated)?\b|\b(dist|build|lib)\/|\w\.(?![cm]?[jt]sx?$)\w+$|\/\.\w/;
/** What every object has, and the promise of a module that is imported late. */
const OF_ANY_OBJECT =
  /^(__\w+__|then|catch|finally|toString|hasOwnProperty|valueOf|constructor|call|apply|bind|default)$/;

/** Names that the change writes, and that nothing declares: a slip, or a guess at what a module offers. */
export function inventedNames({ before, after, comparison, written }: Change): LostUse[] {
  const found = written.flatMap((key) => {
    const tracer = ONLY_TYPES.test(key) ? undefined : after.tracer(key);
    return tracer
      ? [...missingFiles(after, tracer.file), ...missingExports(after, tracer), ...missingMembers(after, tracer)]
      : [];
  });
  const oldTexts = found.length > 0 ? comparison.files.map((file) => before.read(keyOf(file)) ?? '') : [];
  // What the old code spelled was wrong already, or is reported as lost.
  return found.filter((it) => !oldTexts.some((text) => text.includes(it.written) && wholeWord(it.written).test(text)));
}

function missingFiles(state: Inspector, file: CodeFile): Invented[] {
  return file.code.imports.flatMap(({ specifier, line }, index): Invented[] => {
    if (!/^\.+\/?\w/.test(specifier) || (isScript(file.path) && NO_SOURCE.test(specifier))) return [];
    const { key, folder } = state.codebase.resolveImport(file, index);
    if (key !== undefined || folder !== undefined || isTried(state, file.key, line)) return [];
    const stem = posix.basename(specifier).replace(/^\.+|\.[cm]?[jt]sx?$/g, '');
    if (state.index.skipped().some(({ path }) => posix.basename(path).startsWith(`${stem}.`))) return [];
    return [
      {
        subject: specifier,
        written: specifier.replace(/^[./]+/, ''),
        problem: `${specifier} is imported, but leads to no file.`,
        remedy: 'Correct the import, or add the file.',
        at: locationOf(file.key, line),
        doubt: 'a build may make it',
      },
    ];
  });
}

function missingExports(state: Inspector, { file, evaluator }: Tracer): Invented[] {
  return file.code.bindings.flatMap(({ value }): Invented[] => {
    if (typeof value !== 'object' || value?.kind !== 'import' || /^(=|default|)$/.test(value.name ?? '')) return [];
    const { name = '', index } = value;
    const module = importedModule(evaluator, file, index);
    if (!is(module, 'module') || exportStatus(state, evaluator, module, name) !== 'absent') return [];
    const { specifier = '', line = 1 } = file.code.imports[index] ?? {};
    const at = locationOf(file.key, line);
    // `types` or `email` may be the project's file, or a library's module.
    const doubt = /^\w+$/.test(specifier) ? 'a library may have a module of that name' : undefined;
    return isTried(state, file.key, at.line) ? [] : lackedBy(state, module, name, { written: name, at, doubt });
  });
}

function missingMembers(state: Inspector, tracer: Tracer): Invented[] {
  const { file } = tracer;
  const { references } = file.code;
  const unlinked = new Set(state.index.unresolvedIn(file.key).map(({ line, name }) => `${line} ${name}`));
  const called = file.callees();
  const candidates = [
    ...called.filter(({ value, line }) => unlinked.has(`${line} ${file.lastNameOf(value)}`) || isUndeclared(value)),
    ...[...called, ...references].filter(({ value }) => isMemberOfImport(file, value)),
  ];
  return lookUp(state, tracer, candidates)
    .filter((it) => it.presence === 'absent' && !OF_ANY_OBJECT.test(it.name) && !isReadLoosely(state, file.key, it))
    .flatMap((it) => problemsOf(state, file, it));
}

function problemsOf(state: Inspector, file: CodeFile, mention: Mention): Invented[] {
  const { holder, name, written, line, isCalled } = mention;
  const use = { written, at: locationOf(file.key, line) };
  const warning = (problem: string, doubt: string): Invented[] => [
    { ...use, subject: name, problem, remedy: REMEDY, doubt },
  ];
  if (is(holder, 'module')) {
    const doubt = state.isTest(use.at) ? 'a test may name it only for another version' : undefined;
    return lackedBy(state, holder, name, { ...use, doubt });
  }
  if (holder === null) {
    const mustBeImported = file.semantics.hasNoOtherGlobals || isExportedElsewhere(state, file, name);
    if (!mustBeImported || isBuiltIn(file, name)) return [];
    return warning(`${name} is called, but is neither declared nor imported.`, 'it may be set at run time');
  }
  const owner = isCalled && isOfExactClass(file, mention) ? classOf(holder) : undefined;
  if (!owner || owner.facts.isInterface || owner.facts.decorators.length > 0 || owner.facts.keywords?.length) return [];
  const isSetOutside =
    state.sourceLinesWith(name, new RegExp(String.raw`\.${escapePattern(name)}\s*=(?!=)`)).length > 0;
  // A class may count on its heirs, and on their other bases.
  const hasHeirs = state.graph.hierarchy.descendants(symbolOf(owner) ?? '').length > 0;
  // A comprehension is read as a call of `map`.
  const isSpelled = state.lineAt(use.at)?.includes(name);
  if (isSetOutside || hasHeirs || !isSpelled) return [];
  return warning(`${owner.facts.name} has no ${name}, which is now called.`, 'the object may be of another class');
}

/** A local variable may be given another value, or be what a `with` makes of an object. */
function isOfExactClass({ code }: CodeFile, { holder, written }: Mention): boolean {
  const [variable] = written.split('.');
  const isLocal = code.bindings.some(({ name, scope }) => name === variable && scope > 0);
  // `this` and `self` are not spelled.
  const isOwn = variable === written;
  return isOwn || (!isLocal && (!is(holder, 'instance') || holder.creation !== undefined));
}

function lackedBy(
  state: Inspector,
  { file: module, folder }: ModuleValue,
  name: string,
  use: Pick<Invented, 'written' | 'at' | 'doubt'>,
): Invented[] {
  if (!module) return [];
  const text = state.read(module.key) ?? '';
  // Any code may add to such a module's exports, often from the files beside it.
  const isOpen = COMMON_JS.test(text);
  if (isOpen && isDeclaredAnywhere(state, name)) return [];
  // A package also has the modules that are compiled or generated into its folder.
  const mayBeBuilt = folder !== undefined || (state.index.file(module.key)?.role ?? 'generated') === 'generated';
  const doubts = [
    (isOpen || wholeWord(name).test(text)) && 'it may be exported in a way that is not read',
    mayBeBuilt && 'a build may make it',
  ];
  const doubt = doubts.find((it) => typeof it === 'string') ?? use.doubt;
  return [
    { ...use, subject: name, problem: `${module.path} has no ${name}, which is now used.`, remedy: REMEDY, doubt },
  ];
}

/** A module that calls such a name has most likely forgotten its import. */
function isExportedElsewhere({ index }: Inspector, file: CodeFile, name: string): boolean {
  const isModule = file.code.imports.length > 0 && index.file(file.key)?.role === 'source';
  const isTelling = wordsOf(name).length > 1 && !/^[A-Z]/.test(name);
  const isExport = (it: SymbolNode): boolean => it.name === name && it.parent === undefined && it.exported === true;
  return isModule && isTelling && !hasAutoImports(index) && index.symbolsNamed(name).some(isExport);
}

function isDeclaredAnywhere({ index }: Inspector, name: string): boolean {
  return index.symbolsNamed(name).some((it) => it.name === name);
}

function isUndeclared(expr: Expr): boolean {
  return typeof expr === 'object' && expr?.kind === 'global';
}

function isMemberOfImport(file: CodeFile, expr: Expr): boolean {
  const holder = typeof expr === 'object' && expr?.kind === 'member' ? file.boundTo(expr.object) : undefined;
  return typeof holder === 'object' && holder?.kind === 'import';
}
