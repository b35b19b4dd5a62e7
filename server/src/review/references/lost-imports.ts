import type { CodeFile } from '../../graph/code-file';
import type { Evaluator } from '../../graph/evaluator/evaluator';
import { findExport, importedModule, moduleMember } from '../../graph/evaluator/modules';
import { is, type ModuleValue } from '../../graph/evaluator/values';
import type { Tracer } from '../../graph/linker/tracer';
import type { SymbolNode } from '../../model/graph';
import { type FileKey, keyOf, type Location, locationOf, splitFileKey } from '../../model/ids';
import type { Change } from '../change';
import type { Inspector } from '../inspector';

/** Code that uses what is no longer there. */
export interface LostUse {
  subject: string;
  /** What is wrong, as a sentence. */
  problem: string;
  remedy: string;
  at: Location;
  doubt?: string;
}

export type ReferenceCheck = (change: Change) => LostUse[] | Promise<LostUse[]>;

/** The imports of a file that led to a file of the project, and now lead nowhere. */
export function lostFiles(change: Change, file: CodeFile): LostUse[] {
  const { before, after } = change;
  const oldKey = change.fileBefore(file.key);
  return file.code.imports.flatMap(({ specifier, line }, at): LostUse[] => {
    const { key, folder } = after.codebase.resolveImport(file, at);
    const old =
      key === undefined && folder === undefined
        ? before.codebase.resolver.resolve(oldKey, specifier, file.semantics).key
        : undefined;
    if (old === undefined || !before.index.file(old)) return [];
    const name = file.semantics.packageOf(specifier);
    const versions = versionsAskedOf(after, name);
    const isStillThere = after.read(old) !== undefined || after.index.skipped().some((it) => keyOf(it) === old);
    const [wasWorkspace, isWorkspace] = [before, after].map(({ index }) =>
      index.packages().some((it) => it.name === name),
    );
    // A package that leaves the workspace for a registry is asked for in another version.
    const isAskedAsBefore = wasWorkspace && versions.every((it) => versionsAskedOf(before, name).includes(it));
    if ((versions.length > 0 && !isWorkspace && !isAskedAsBefore) || (isStillThere && !after.index.file(old)))
      return [];
    const [subject, moved] = [splitFileKey(old).path, change.fileNow(old)];
    const fate =
      moved === old ? (isStillThere ? 'is no longer found' : 'is gone') : `has moved to ${splitFileKey(moved).path}`;
    const bySettings =
      isStillThere && oldKey === file.key ? 'only the settings that resolve it have changed' : undefined;
    const byRegistry =
      !isWorkspace && versions.some((it) => /\d/.test(it)) ? 'a registry may have that package' : undefined;
    return [
      {
        subject,
        problem: `${subject} ${fate}, but is still imported as ${specifier}.`,
        remedy: moved === old && !isStillThere ? 'Restore the file, or remove the import.' : 'Correct the import.',
        at: locationOf(file.key, line),
        doubt: bySettings ?? byRegistry ?? (isTried(after, file.key, line) ? 'the import is only tried' : undefined),
      },
    ];
  });
}

function versionsAskedOf({ index }: Inspector, name: string): string[] {
  return index
    .packages()
    .flatMap(({ dependencies }) => dependencies.flatMap((it) => (it.name === name ? it.range : [])));
}

/** Whether only imports stand between a `try` and a line, as with an optional import. */
export function isTried(state: Inspector, key: FileKey, line: number): boolean {
  const above = (state.read(key) ?? '').split('\n').slice(0, line - 1);
  const statement = above.findLast((text) => !/^\s*(\/\/|#|$|import |from \S+ import )/.test(text)) ?? '';
  return /\btry\s*[{:]\s*$/.test(statement);
}

/** The names that a file imports, and that their module had but no longer has. */
export function lostExports(change: Change, { file, evaluator }: Tracer): LostUse[] {
  const { before, after } = change;
  const written = [...file.code.bindings.map(({ value }) => value), ...file.code.exports.map(([, value]) => value)];
  return written.flatMap((expr): LostUse[] => {
    if (typeof expr !== 'object' || expr?.kind !== 'import' || (expr.name ?? '=') === '=') return [];
    const { name = '', index } = expr;
    const module = importedModule(evaluator, file, index);
    if (!is(module, 'module') || !module.file) return [];
    const status = exportStatus(after, evaluator, module, name);
    const mayBeGone = status === 'unknown' && moduleMember(evaluator, module, name) === undefined && change.onlyRemoves;
    if (status !== 'absent' && !mayBeGone) return [];
    const old = before.tracer(change.fileBefore(module.file.key));
    if (!old || exportStatus(before, old.evaluator, { ...module, file: old.file }, name) !== 'present') return [];
    return [
      {
        ...whatBecameOf(change, name, module.file.path),
        at: locationOf(file.key, file.code.imports[index]?.line ?? 1),
        doubt: mayBeGone ? 'not all names of that module are seen' : undefined,
      },
    ];
  });
}

const ASSIGNS_EXPORT = /^(module\.)?exports\.\w+\s*=/m;

export type Presence = 'present' | 'absent' | 'unknown';

export function exportStatus(state: Inspector, evaluator: Evaluator, module: ModuleValue, name: string): Presence {
  const { file } = module;
  if (!file) return is(moduleMember(evaluator, module, name), 'module') ? 'present' : 'absent';
  if (findExport(evaluator, file, name, true)) return 'present';
  const member = moduleMember(evaluator, module, name);
  if (member !== undefined) return is(member, 'unknown') || is(member, 'external') ? 'unknown' : 'present';
  // The default import of a CommonJS module is its `exports`.
  if (name === 'default' && state.linesMatching(file.key, ASSIGNS_EXPORT).length > 0) return 'present';
  const barrels = [file, ...state.codebase.barrelTargets(file)];
  const isOpen = (it: CodeFile): boolean =>
    it.exports.has('__getattr__') ||
    state.index.outline(it.key)?.errorLine !== undefined ||
    it.code.reexports.some((at) => state.codebase.resolveImport(it, at).key === undefined) ||
    /\bglobals\(\)|sys\.modules\[__name__\]|exports\[|(assign|defineProperty)\((module\.)?exports/.test(
      state.read(it.key) ?? '',
    );
  return barrels.some(isOpen) || hasUnreadSubmodule(state, file, name) ? 'unknown' : 'absent';
}

/** A package of Python may have a module that is compiled, or too large to be read. */
function hasUnreadSubmodule({ index }: Inspector, { repo, path }: CodeFile, name: string): boolean {
  if (!path.endsWith('__init__.py')) return false;
  const stem = path.replace('__init__.py', `${name}.`);
  const isModule = (file: Pick<Location, 'repo' | 'path'>): boolean =>
    file.repo === repo && file.path.startsWith(stem) && /\.(pyx?|so|pyd)$/.test(file.path);
  return index.skipped().some(isModule) || index.files().some(isModule);
}

/** Of a file that is no longer at its path. */
export function fateOfFile(change: Change, file: Pick<Location, 'repo' | 'path'>): string {
  const moved = splitFileKey(change.fileNow(keyOf(file))).path;
  return moved === file.path ? 'is gone' : `has moved to ${moved}`;
}

/** `holder` is the file, class or object that had the name. */
export function whatBecameOf({ comparison }: Change, name: string, holder: string): Omit<LostUse, 'at'> {
  const isOfHolder = ({ parent, path }: SymbolNode): boolean =>
    parent === undefined || path === holder || parent.split('.').at(-1) === holder.split('.').at(-1);
  const now = comparison.symbols.find(
    ({ change, before, after }) => change !== 'changed' && before?.name === name && isOfHolder(before) && after,
  )?.after;
  const subject = name === 'default' ? `${holder}#default` : name;
  if (!now)
    return {
      subject,
      problem: `${holder} no longer has ${name}, which is still used.`,
      remedy: 'Restore it, or change its users.',
    };
  const midSentence = holder.replace(/^The /, 'the ');
  return now.name === name
    ? {
        subject,
        problem: `${name} has moved to ${now.path}, but is still taken from ${midSentence}.`,
        remedy: `Take it from ${now.path}.`,
      }
    : {
        subject,
        problem: `${name} of ${midSentence} is now ${now.name}, but the old name is still used.`,
        remedy: `Use ${now.name}.`,
      };
}
