import type { Expr, ParameterFact } from '../../model/code-facts';
import { type Call, definitionOf, type Evaluator, type Frame, type Value } from '../api';
import { callNamed } from './values';

const MAX_ALIASES = 4;

/** What follows the type in Python's `Annotated[User, Depends(...)]`, also behind an alias. */
export function annotationsOf(evaluator: Evaluator, type: Expr | undefined, from: Frame, depth = 0): Value[] {
  const { expr, frame } = definitionOf(evaluator, type ?? null, from);
  if (typeof expr !== 'object' || expr?.kind !== 'instance' || depth > MAX_ALIASES) return [];
  if (!expr.args) return annotationsOf(evaluator, expr.of, frame, depth + 1);
  return expr.args.slice(1).map((it) => evaluator.evaluate(it, frame));
}

/** A call such as `Query()` or `Field()`, as the default of a parameter or a field, or in its annotation. */
export function markerOf(
  evaluator: Evaluator,
  { type, default: fallback }: Pick<ParameterFact, 'type' | 'default'>,
  frame: Frame,
  ...names: string[]
): Call | undefined {
  const candidates = [evaluator.evaluate(fallback ?? null, frame), ...annotationsOf(evaluator, type, frame)];
  return candidates.map((it) => callNamed(it, ...names)).find((it) => it !== undefined);
}
