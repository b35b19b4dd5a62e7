import type { Expr } from '../../model/code-facts';
import type { NodeId } from '../../model/ids';
import type { CodeFile } from '../code-file';
import { declaredMember } from '../evaluator/classes';
import type { Evaluator } from '../evaluator/evaluator';
import type { Frame } from '../evaluator/frame';
import { findExport, importedModule } from '../evaluator/modules';
import { is, known, type Value } from '../evaluator/values';

const MAX_HOPS = 20;

/** The symbol that a function or class is, if it is one. */
export function symbolOf(value: Value | undefined): NodeId | undefined {
  if (is(value, 'class')) return value.file.idOf(value.facts.symbol);
  if (!is(value, 'function')) return undefined;
  const { named, owner } = value.file.scope(value.scope);
  return named && value.file.idOf(owner);
}

/**
 * The symbol that an expression names, whatever its value: the constant behind an import, or a class's field.
 * It is the target of a call whose value came out of a library, such as a styled component.
 */
export function declarationOf(
  evaluator: Evaluator,
  expr: Expr | undefined,
  frame: Frame,
  hops = 0,
): NodeId | undefined {
  if (expr === undefined || expr === null || typeof expr === 'string' || hops > MAX_HOPS) return undefined;
  const { file } = frame;
  if (typeof expr === 'number') {
    const binding = file.code.bindings[expr];
    if (binding?.scope === 0) evaluator.dependOnName(file, binding.name);
    if (binding?.symbol !== undefined) return file.idOf(binding.symbol);
    return declarationOf(evaluator, binding?.value, frame, hops + 1);
  }
  if (expr.kind === 'import') {
    const module = expr.name === undefined ? undefined : importedModule(evaluator, file, expr.index);
    return is(module, 'module') ? exported(evaluator, module.file, expr.name ?? '', hops) : undefined;
  }
  if (expr.kind === 'global' && file.semantics.hasStarImports) return starImported(evaluator, file, expr.name, hops);
  if (expr.kind !== 'member') return undefined;
  const holder = known(evaluator.evaluate(expr.object, frame));
  const module = is(holder, 'object') ? requiredModule(evaluator, expr.object, file) : holder;
  if (is(module, 'module')) return exported(evaluator, module.file, expr.name, hops);
  const found =
    is(holder, 'instance') || is(holder, 'class') ? declaredMember(evaluator, holder, expr.name) : undefined;
  return found?.member.symbol === undefined ? undefined : found.layer.class.file.idOf(found.member.symbol);
}

/** The module behind `require(…)`, whose value is the object that it exports. */
function requiredModule(evaluator: Evaluator, expr: Expr, file: CodeFile): Value | undefined {
  let origin: Expr | undefined = expr;
  for (let hops = 0; typeof origin === 'number' && hops < MAX_HOPS; hops++) origin = file.code.bindings[origin]?.value;
  if (typeof origin !== 'object' || origin?.kind !== 'import' || origin.name !== '=') return undefined;
  return importedModule(evaluator, file, origin.index);
}

/** A name that `from module import *` brought. */
function starImported(evaluator: Evaluator, file: CodeFile, name: string, hops: number): NodeId | undefined {
  const found = file.semantics.builtInNames.test(name) ? undefined : findExport(evaluator, file, name, false);
  return found && declarationOf(evaluator, found.value, evaluator.moduleFrame(found.file), hops + 1);
}

function exported(evaluator: Evaluator, file: CodeFile | undefined, name: string, hops: number): NodeId | undefined {
  const found =
    file &&
    (findExport(evaluator, file, name, false) ??
      findExport(evaluator, file, name, true) ??
      findExport(evaluator, file, '=', false));
  if (!found) return undefined;
  const frame = evaluator.moduleFrame(found.file);
  const { value } = found;
  if (name === '=' || name === 'default' || found.file.exports.has(name) || found.file.exports.has(`type:${name}`))
    return declarationOf(evaluator, value, frame, hops + 1) ?? assignedExport(found.file, value, name);
  // `module.exports = { name }`
  const property =
    typeof value === 'object' && value?.kind === 'object' ? value.properties.find(([key]) => key === name) : undefined;
  return declarationOf(evaluator, property?.[1], frame, hops + 1);
}

/** `exports.name = make()` declares a symbol, but no variable. */
function assignedExport(file: CodeFile, value: Expr, name: string): NodeId | undefined {
  const owner = typeof value === 'object' && value?.kind === 'call' ? file.code.calls[value.index]?.owner : undefined;
  return owner === name ? file.idOf(name) : undefined;
}

/** The expression that a name was given, through any imports and aliases, with the frame that it stands in. */
export function definitionOf(evaluator: Evaluator, expr: Expr, frame: Frame, hops = 0): { expr: Expr; frame: Frame } {
  const { file } = frame;
  if (hops > MAX_HOPS) return { expr, frame };
  if (typeof expr === 'number') {
    const binding = file.code.bindings[expr];
    if (binding?.scope === 0) evaluator.dependOnName(file, binding.name);
    return definitionOf(evaluator, binding?.value ?? null, frame, hops + 1);
  }
  if (typeof expr !== 'object' || (expr?.kind !== 'import' && expr?.kind !== 'member')) return { expr, frame };
  const module =
    expr.kind === 'import' ? importedModule(evaluator, file, expr.index) : evaluator.evaluate(expr.object, frame);
  const found = is(module, 'module') && module.file && findExport(evaluator, module.file, expr.name ?? '', false);
  return found ? definitionOf(evaluator, found.value, evaluator.moduleFrame(found.file), hops + 1) : { expr, frame };
}
