import type { Expr } from '../../model/code-facts';
import { ts } from './compiler';
import { modifiersOf, unwrap } from './syntax';
import type { Walk } from './walk';

export function decoratorsOf(walk: Walk, node: ts.Node): Expr[] | undefined {
  const decorators = modifiersOf(node).filter(ts.isDecorator);
  return decorators.length ? decorators.map((it) => walk.passedValue(unwrap(it.expression))) : undefined;
}
