import type { Expr } from '../../model/code-facts';
import { definitionOf, type Evaluator, type Frame, type Value } from '../api';

const MAX_ALIASES = 4;

/** What follows the type in Python's `Annotated[User, Depends(...)]`, also behind an alias. */
export function annotationsOf(evaluator: Evaluator, type: Expr | undefined, from: Frame, depth = 0): Value[] {
  const { expr, frame } = definitionOf(evaluator, type ?? null, from);
  if (typeof expr !== 'object' || expr?.kind !== 'instance' || depth > MAX_ALIASES) return [];
  if (!expr.args) return annotationsOf(evaluator, expr.of, frame, depth + 1);
  return expr.args.slice(1).map((it) => evaluator.evaluate(it, frame));
}
