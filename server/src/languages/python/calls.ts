import type { Expr, Property } from '../../model/code-facts';
import { addUpdatedKeys } from './dictionaries';
import { braceFormat } from './strings';
import { child, parts, type Syntax } from '../tree-sitter/syntax';
import { typeExpr } from './types';
import type { Walk } from './walk';

export function keywordOf(walk: Walk, node: Syntax, target?: string): Property | undefined {
  if (node.type === 'dictionary_splat') return [null, walk.expression(parts(node)[0])];
  if (node.type !== 'keyword_argument') return undefined;
  const name = walk.textOf(child(node, 'name'));
  return [name, walk.passedValue(child(node, 'value'), name === 'default' ? (target ?? name) : name)];
}

export function callExpr(walk: Walk, node: Syntax, target: string | undefined): Expr {
  const calleeNode = child(node, 'function') ?? node;
  const list = child(node, 'arguments');
  const given = list?.type === 'generator_expression' ? [list] : parts(list);
  const written = calleeNode.end - calleeNode.start < 80 ? walk.textOf(calleeNode) : '';
  if (written === 'super') return superExpr(walk);
  if (/^(typing\.)?cast$/.test(written) && given.length === 2) {
    const type = typeExpr(walk, given[0]);
    return { kind: 'typed', value: walk.expression(given[1]), type };
  }

  const callee = calleeNode === node ? null : walk.expression(calleeNode);
  const args: Expr[] = [];
  const keywords: Property[] = [];
  for (const argument of given) {
    const keyword = keywordOf(walk, argument, target);
    if (keyword) keywords.push(keyword);
    else args.push(walk.passedValue(argument, /Secret/.test(written) ? 'secret' : undefined));
  }
  if (typeof callee === 'object' && callee?.kind === 'member') {
    if (callee.name === 'format' && typeof callee.object === 'string')
      return braceFormat(callee.object, args, keywords);
    if (typeof callee.object === 'number') growList(walk, callee.object, callee.name, args);
    if (callee.name === 'update') addUpdatedKeys(walk, callee.object, args[0], keywords);
  }
  const line = walk.source.lineAt(calleeNode.end - 1);
  return walk.addCall({ callee, args, keywords: keywords.length > 0 ? keywords : undefined, line });
}

function superExpr(walk: Walk): Expr {
  for (let scope = walk.place.scope; scope > 0; scope = walk.scopeAt(scope).parent) {
    if (walk.scopeAt(scope).self) return { kind: 'super', scope };
  }
  return null;
}

function isList(walk: Walk, value: Expr | undefined): boolean {
  let current = value;
  for (;;) {
    if (typeof current === 'number') current = walk.bindingAt(current).value;
    else if (typeof current !== 'object' || current === null) return false;
    else if (current.kind === 'template') current = current.parts[0];
    else if (current.kind === 'conditional') current = current.yes;
    else if (current.kind === 'choice') current = current.options[0];
    else return current.kind === 'array';
  }
}

/** `append`, `extend` and `insert` give a list of this very block a new value. */
function growList(walk: Walk, list: number, method: string, args: Expr[]): void {
  if (method !== 'append' && method !== 'extend' && method !== 'insert') return;
  const { name } = walk.bindingAt(list);
  if (walk.place.names.current.get(name) !== list || !isList(walk, list)) return;
  const value = args.at(-1) ?? null;
  const added: Expr = method === 'extend' ? { kind: 'spread', value } : value;
  walk.bind(name, { kind: 'array', items: [{ kind: 'spread', value: list }, added] }, walk.lastingFacts(name));
}
