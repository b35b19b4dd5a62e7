import type { Expr } from '../../model/code-facts';
import type { ts } from './compiler';
import { unwrap } from './syntax';
import type { Walk } from './walk';

const FALLBACK = /^(\|\||\?\?|&&)$/;

/** Notes a value that is passed on, and may be a function. */
export function noteReference(walk: Walk, value: Expr, node: ts.Expression): void {
  if (typeof value === 'object' && value?.kind === 'binary' && FALLBACK.test(value.operator)) {
    // What stands before `&&` is only tested.
    for (const side of value.operator === '&&' ? [value.right] : [value.left, value.right])
      noteReference(walk, side, node);
  }
  if (!mayNameFunction(walk, value, 0)) return;
  const line = walk.source.endLine(unwrap(node));
  walk.code.references.push({ value, scope: walk.scope, line, owner: walk.ownerOverride() });
}

/** To bind a function is to pass it on, but for a constructor's `this.save = this.save.bind(this)`. */
export function noteBound(walk: Walk, callee: Expr, node: ts.Expression, target: string | undefined): void {
  if (typeof callee !== 'object' || callee?.kind !== 'member' || callee.name !== 'bind') return;
  const bound = callee.object;
  const isRebound = typeof bound === 'object' && bound?.kind === 'member' && bound.name === target;
  const isInConstructor = walk.code.classes.some(({ construct }) => construct === walk.function);
  if (!isRebound || !isInConstructor) noteReference(walk, bound, node);
}

/** Leaves out the bulk of passed values, such as parameters and results, which cannot name a declared function. */
function mayNameFunction(walk: Walk, value: Expr, depth: number): boolean {
  if (typeof value === 'number') {
    const binding = walk.bindingAt(value);
    if (binding.name === '') return false;
    if (binding.scope === 0 || binding.symbol !== undefined || binding.value === undefined) return true;
    const origin = binding.value;
    return typeof origin === 'object' && (origin?.kind === 'member' || origin?.kind === 'import') && depth === 0;
  }
  if (value === null || typeof value === 'string') return false;
  if (value.kind === 'import') return value.name !== undefined;
  // A template can name what its script does not declare, such as a method of Vue's options.
  if (value.kind === 'global') return walk.isInMarkup && depth === 0;
  const isMember = value.kind === 'member' || (value.kind === 'index' && typeof value.key === 'string');
  if (!isMember || depth > 2) return false;
  const { object } = value;
  return (typeof object === 'object' && object?.kind === 'this') || mayNameFunction(walk, object, depth + 1);
}
