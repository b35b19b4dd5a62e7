import type { Expr } from '../../model/code-facts';
import { parts, type Syntax } from '../tree-sitter/syntax';
import type { Walk } from './walk';

export function decoratorsOf(walk: Walk, whole: Syntax): Expr[] | undefined {
  const nodes = decoratorNodes(whole);
  return nodes.length > 0 ? nodes.map((node) => walk.passedValue(node)) : undefined;
}

function decoratorNodes(whole: Syntax): Syntax[] {
  return whole.children.flatMap((it) => (it.type === 'decorator' ? parts(it) : []));
}

export function hasDecorator(walk: Walk, whole: Syntax, pattern: RegExp): boolean {
  return decoratorNodes(whole).some((node) => node.type !== 'call' && pattern.test(walk.textOf(node)));
}
