import type { Expr } from '../../model/code-facts';
import { assignTo } from './assignments';
import { Names } from './names';
import { child, parts, type Syntax } from '../tree-sitter/syntax';
import type { Walk } from './walk';

export function forStatement(walk: Walk, node: Syntax): void {
  const collection = child(node, 'right');
  const loop = walk.expression(collection);
  const iterator = node.children[0]?.type === 'async' ? '__aiter__' : '__iter__';
  if (collection) walk.addReference({ kind: 'member', object: loop, name: iterator }, collection);
  const scope = walk.addScope(node, { loop, parameters: [{ name: '' }] });
  walk.branch(null, () =>
    walk.at({ scope }, () => {
      assignTo(walk, child(node, 'left'), { kind: 'parameter', scope, index: 0 });
      walk.block(child(node, 'body'));
    }),
  );
  const otherwise = child(node, 'alternative');
  if (otherwise) walk.branch(null, () => walk.block(child(otherwise, 'body')));
}

/** `[body for item in items]` is `items.map(item => body)`, and each further `for` a `flatMap`. Filters are left out. */
function mapped(walk: Walk, [clause, ...rest]: Syntax[], body: Syntax | undefined): Expr {
  if (!clause) return body?.type === 'pair' ? pairOf(walk, body) : walk.expression(body);
  if (clause.type !== 'for_in_clause') {
    walk.expression(clause);
    return mapped(walk, rest, body);
  }
  const object = walk.expression(child(clause, 'right'));
  const scope = walk.addScope(clause, { parameters: [{ name: '' }] });
  walk.at({ scope, function: scope, names: new Names(walk.place.names), conditions: [] }, () => {
    assignTo(walk, child(clause, 'left'), { kind: 'parameter', scope, index: 0 });
    walk.addReturn(mapped(walk, rest, body));
  });
  const name = rest.some(({ type }) => type === 'for_in_clause') ? 'flatMap' : 'map';
  return walk.addCall({
    callee: { kind: 'member', object, name },
    args: [{ kind: 'function', scope }],
    line: walk.lineOf(clause),
  });
}

function pairOf(walk: Walk, pair: Syntax): Expr {
  return { kind: 'array', items: [walk.expression(child(pair, 'key')), walk.expression(child(pair, 'value'))] };
}

/** A dictionary is read as `dict(pairs)`. */
export function comprehension(walk: Walk, node: Syntax): Expr {
  const items = mapped(walk, parts(node).slice(1), child(node, 'body'));
  if (node.type !== 'dictionary_comprehension') return items;
  return walk.addCall({ callee: { kind: 'global', name: 'dict' }, args: [items], line: walk.lineOf(node) });
}
