import { type Expr, lastNameIn } from '../../model/code-facts';
import { ts } from './compiler';
import type { Walk } from './walk';

const Kind = ts.SyntaxKind;

/** Whether it gives a position, or -1. */
export function isSearch(walk: Walk, expr: Expr): boolean {
  return /^(indexOf|search|findIndex)$/.test(nameOfCall(walk, expr));
}

export function wasFound(search: Expr): Expr {
  return { kind: 'binary', operator: '!=', left: search, right: { kind: 'constant', value: -1 } };
}

/** `indexOf(item) >= 0` and `filter(test).length > 0` ask whether something was found. Any other order is unknown. */
export function orderTest(walk: Walk, operator: ts.SyntaxKind, left: Expr, right: Expr): Expr {
  const bound = typeof right === 'object' && right?.kind === 'constant' ? right.value : undefined;
  if (bound !== 0 && bound !== -1) return null;
  const isCount = typeof left === 'object' && left?.kind === 'member' && nameOfCall(walk, left.object) === 'filter';
  if (isCount) return operator === Kind.GreaterThanToken && bound === 0 ? left : null;
  if (!isSearch(walk, left)) return null;
  if (operator === Kind.LessThanToken) return bound === 0 ? { kind: 'not', value: wasFound(left) } : null;
  return bound === (operator === Kind.GreaterThanToken ? -1 : 0) ? wasFound(left) : null;
}

function nameOfCall({ code }: Walk, expr: Expr): string {
  return typeof expr === 'object' && expr?.kind === 'call'
    ? lastNameIn(code, code.calls[expr.index]?.callee ?? null)
    : '';
}
