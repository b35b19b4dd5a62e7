import type { Expr } from '../../model/code-facts';
import type { Tracer, Value } from '../api';

export type Literal = Extract<Expr, { kind: 'object' | 'array' }>;

/** The object and list literals of a certain shape, wherever the file writes them. One inside another is not looked for. */
export function literalsLike({ file, evaluator }: Tracer, isWanted: (literal: Literal) => boolean): Value[] {
  const { bindings, exports, scopes, calls, attached = [] } = file.code;
  const module = evaluator.moduleFrame(file);
  const found: Value[] = [];
  const search = (expr: Expr | undefined, scope: number): void => {
    if (typeof expr !== 'object' || expr === null) return;
    if ((expr.kind === 'object' || expr.kind === 'array') && isWanted(expr))
      found.push(evaluator.evaluate(expr, module.frameOf(scope)));
    else for (const part of partsOf(expr)) search(part, scope);
  };
  for (const { value, scope } of bindings) search(value, scope);
  for (const [, value] of exports) search(value, 0);
  for (const [, value, scope] of attached) search(value, scope);
  for (const [scope, { returns }] of scopes.entries()) for (const { value } of returns) search(value, scope);
  for (const { args, keywords = [], scope } of calls) {
    for (const argument of args) search(argument, scope);
    for (const [, argument] of keywords) search(argument, scope);
  }
  return found;
}

/** The object literals that have any of these keys. */
export function objectsWithKey(tracer: Tracer, keys: readonly string[]): Value[] {
  const isWanted = (literal: Literal): boolean =>
    literal.kind === 'object' && literal.properties.some(([key]) => typeof key === 'string' && keys.includes(key));
  return literalsLike(tracer, isWanted);
}

function partsOf(expr: Exclude<Expr, string | number | null>): Expr[] {
  switch (expr.kind) {
    case 'object':
      return expr.properties.map(([, value]) => value);
    case 'array':
      return expr.items;
    case 'template':
      return expr.parts;
    case 'conditional':
      return [expr.yes, expr.no];
    case 'spread':
    case 'typed':
      return [expr.value];
    default:
      return [];
  }
}
