import { type Expr, type Property, lastNameIn } from '../../model/code-facts';
import { looksSecret } from '../../text/redact';
import { child, childrenIn, parts, type Syntax } from '../tree-sitter/syntax';
import { assignTo } from './assignments';
import { callExpr } from './calls';
import { lambda } from './functions';
import { comprehension } from './loops';
import { percentFormat, stringParts } from './strings';
import type { Walk } from './walk';

const ENVIRON = /^(?:os\.)?environ$/;
const REQUEST_MAPPING = /^(session|headers|cookies|COOKIES|META)$/;
const PERMISSION_CLASS = /^(Is|Has|Can|Allow|TokenHas)[A-Z]|[a-z]Permissions?$/;
const MAX_COMPARED = 6;

/** Longer text is data rather than a path or a query. */
const MAX_TEXT = 20_000;

/** `target` is the name that receives the value, by which a secret may be told. */
export function expression(walk: Walk, node: Syntax | undefined, target?: string): Expr {
  if (!node) return null;
  const inner = (field: string): Expr => expression(walk, child(node, field), target);
  switch (node.type) {
    case 'identifier': {
      const name = walk.read(walk.textOf(node));
      if (typeof name !== 'number') walk.noteMention(name, node);
      return walk.noteUse(name, node);
    }
    case 'attribute':
      return attribute(walk, node);
    case 'call':
      return callExpr(walk, node, target);
    case 'string':
    case 'concatenated_string':
      return string(walk, node, target);
    case 'integer':
    case 'float': {
      const text = walk.textOf(node).replaceAll('_', '');
      return Number.isFinite(Number(text)) && !looksSecret(text, target)
        ? { kind: 'constant', value: Number(text) }
        : null;
    }
    case 'true':
    case 'false':
      return { kind: 'constant', value: node.type === 'true' };
    case 'none':
      return { kind: 'constant', value: null };
    case 'list':
    case 'tuple':
    case 'set':
    case 'expression_list':
      return { kind: 'array', items: parts(node).map((item) => passedValue(walk, item, target)) };
    case 'list_splat':
    case 'parenthesized_list_splat':
      return { kind: 'spread', value: expression(walk, parts(node)[0]) };
    case 'dictionary':
      return { kind: 'object', properties: parts(node).flatMap((item) => property(walk, item)) };
    case 'subscript':
      return noteVariable(walk, node, subscript(walk, node));
    case 'await':
      return expression(walk, parts(node)[0]);
    case 'binary_operator':
      return arithmetic(walk, node, target);
    case 'boolean_operator': {
      const operator = child(node, 'operator')?.type === 'or' ? '||' : '&&';
      return { kind: 'binary', operator, left: inner('left'), right: inner('right') };
    }
    case 'comparison_operator':
      return comparison(walk, node);
    case 'not_operator':
      return { kind: 'not', value: inner('argument') };
    case 'unary_operator': {
      // Query languages negate a condition with `~`, and its parts still name columns.
      const operand = inner('argument');
      return walk.textOf(node).startsWith('~') ? { kind: 'choice', options: [null, operand] } : null;
    }
    case 'conditional_expression': {
      // The test runs first, and may bind a name.
      const [first, second, third] = parts(node);
      const [test = null, yes = null, no = null] = [second, first, third].map(
        (part) => part && expression(walk, part, target),
      );
      return { kind: 'conditional', test, yes, no };
    }
    case 'named_expression': {
      const value = inner('value');
      assignTo(walk, child(node, 'name'), value);
      return value;
    }
    case 'lambda':
      return lambda(walk, node);
    case 'list_comprehension':
    case 'set_comprehension':
    case 'dictionary_comprehension':
    case 'generator_expression':
      return comprehension(walk, node);
    case 'yield': {
      // What a context manager or a dependency yields is what its user receives.
      const [value] = parts(node);
      const isDelegated = node.children.some(({ type }) => type === 'from');
      const yielded = passedValue(walk, value);
      walk.scopeAt(walk.place.function).isGenerator = true;
      if (value) walk.addReturn(isDelegated ? { kind: 'item', of: yielded } : yielded);
      return null;
    }
    default:
      for (const part of parts(node)) expression(walk, part);
      return null;
  }
}

/** An attribute of a variable may be a property that runs code, and one of an import may be a constant. */
function attribute(walk: Walk, node: Syntax): Expr {
  const object = expression(walk, child(node, 'object'));
  const member: Expr = { kind: 'member', object, name: walk.textOf(child(node, 'attribute')) };
  if (walk.source.text[node.end] !== '(' && mayDeclareMembers(walk, object)) walk.addRead(member, node);
  walk.noteMention(member, node);
  return member;
}

function mayDeclareMembers(walk: Walk, holder: Expr): boolean {
  if (typeof holder !== 'number') {
    if (typeof holder !== 'object' || holder === null) return false;
    return holder.kind === 'member'
      ? mayDeclareMembers(walk, holder.object)
      : holder.kind === 'this' || holder.kind === 'call';
  }
  const { scope, value } = walk.bindingAt(holder);
  return scope !== 0 || (typeof value === 'object' && (value?.kind === 'import' || value?.kind === 'call'));
}

/** `os.environ['NAME']`, and the same with a key that is worked out. */
function noteVariable(walk: Walk, node: Syntax, read: Expr): Expr {
  if (!ENVIRON.test(walk.textOf(child(node, 'value')))) return read;
  const name = /^["'](\w+)["']$/.exec(walk.textOf(child(node, 'subscript')))?.[1];
  if (name) addVariable(walk, name, node);
  else if (typeof read === 'object' && read?.kind === 'index') walk.addVariableKey(read.key, node);
  return read;
}

function addVariable(walk: Walk, name: string, node: Syntax): void {
  (walk.code.variables ??= []).push({ name, owner: walk.place.owner, line: walk.lineOf(node) });
}

/** An expression whose value is handed on, so that a function named in it is referenced. */
export function passedValue(walk: Walk, node: Syntax | undefined, target?: string): Expr {
  const value = expression(walk, node, target);
  if (!node) return value;
  const mayBeStarImported = node.type === 'identifier' && walk.code.reexports.length > 0;
  if (node.type === 'attribute' || typeof value === 'number' || mayBeStarImported) noteReference(walk, value, node);
  else for (const option of alternativesOf(value)) noteReference(walk, option, node);
  return value;
}

function noteReference(walk: Walk, value: Expr, node: Syntax): void {
  const held = typeof value === 'number' ? walk.bindingAt(value) : undefined;
  const isDeclared = typeof held?.value === 'object' && /^(function|class|import)$/.test(held.value?.kind ?? '');
  if (!held || held.scope === 0 || isDeclared) walk.addReference(value, node);
}

/** The names in `a if test else b` and in `a or b`. */
function alternativesOf(value: Expr): Expr[] {
  if (typeof value !== 'object' || value === null) return [];
  const isFallback = value.kind === 'binary' && value.operator === '||';
  const options = value.kind === 'conditional' ? [value.yes, value.no] : isFallback ? [value.left, value.right] : [];
  return options.filter((it) => typeof it === 'number' || (typeof it === 'object' && it?.kind === 'member'));
}

function string(walk: Walk, node: Syntax, target: string | undefined): Expr {
  const pieces = stringParts(node, walk.source.text).map((piece) => {
    if (typeof piece !== 'string') return expression(walk, child(piece, 'expression'));
    const isSecret = walk.source.holdsSecret(node.start, node.end) || looksSecret(piece, target);
    return isSecret || piece.length > MAX_TEXT ? null : piece;
  });
  if (pieces.length === 0) return '';
  const [first = null] = pieces;
  return pieces.length === 1 && (typeof first === 'string' || first === null)
    ? first
    : { kind: 'template', parts: pieces };
}

function property(walk: Walk, node: Syntax): Property[] {
  if (node.type !== 'pair') return [[null, expression(walk, parts(node)[0])]];
  const key = expression(walk, child(node, 'key'));
  const value = passedValue(walk, child(node, 'value'), typeof key === 'string' ? key : undefined);
  return key === null ? [] : [[key, value]];
}

function subscript(walk: Walk, node: Syntax): Expr {
  const object = expression(walk, child(node, 'value'));
  const indexes = childrenIn(node, 'subscript');
  const keys = indexes.map((key) => expression(walk, key));
  if (typeof keys[0] === 'string') walk.noteMention({ kind: 'member', object, name: keys[0] }, node);
  // A slice is of the same kind as the whole, but its value is not known.
  if (indexes[0]?.type === 'slice') return { kind: 'choice', options: [object, null] };
  return { kind: 'index', object, key: keys.length === 1 ? (keys[0] ?? null) : { kind: 'array', items: keys } };
}

function arithmetic(walk: Walk, node: Syntax, target: string | undefined): Expr {
  const operator = child(node, 'operator')?.type;
  // A long chain nests to the left, deeper than the stack may go.
  const chain: (Syntax | undefined)[] = [];
  let left: Syntax | undefined = node;
  for (; left?.type === node.type && child(left, 'operator')?.type === operator; left = child(left, 'left')) {
    chain.push(child(left, 'right'));
  }
  const operands = [left, ...chain.reverse()].map((operand) => expression(walk, operand, target));
  const [first, second = null] = operands;
  if (operator === '+') return { kind: 'template', parts: operands };
  // Only a type is joined with `None`.
  if (operator === '|' && child(node, 'right')?.type === 'none') return { kind: 'choice', options: operands };
  if (operator === '|' && operands.some((it) => typeof it === 'object' && it?.kind === 'object'))
    return { kind: 'object', properties: operands.map((it) => [null, it]) };
  if (operands.some((it) => isPermission(walk, it))) {
    if (operator === '&') return { kind: 'array', items: operands };
    if (operator === '|') return { kind: 'choice', options: operands };
  }
  // Query languages join conditions so. What comes of it is not known, but its parts name columns.
  const isCondition = (it: Expr): boolean => typeof it === 'object' && /^(call|binary|choice)$/.test(it?.kind ?? '');
  if ((operator === '|' || operator === '&') && operands.some(isCondition))
    return { kind: 'choice', options: [null, ...operands.filter(isCondition)] };
  return operator === '%' && typeof first === 'string' ? percentFormat(first, second) : null;
}

function comparison(walk: Walk, node: Syntax): Expr {
  const operands = parts(node).map((part) => expression(walk, part));
  const [left = null, right = null] = operands;
  const operator = child(node, 'operators')?.type;
  if (operands.length !== 2) return null;
  if (operator === 'in' || operator === 'not in') {
    if (typeof left === 'string' && ENVIRON.test(walk.textOf(parts(node)[1]))) addVariable(walk, left, node);
    // `"user" in session` reads as `session["user"]`.
    const asksForKey = typeof left === 'string' && REQUEST_MAPPING.test(lastNameIn(walk.code, right));
    const isIn: Expr = asksForKey ? { kind: 'index', object: right, key: left } : amongTexts(left, right);
    return operator === 'in' ? isIn : { kind: 'not', value: isIn };
  }
  if (operator === '==' || operator === 'is') return { kind: 'binary', operator: '==', left, right };
  return operator === '!=' || operator === 'is not' ? { kind: 'binary', operator: '!=', left, right } : null;
}

/** REST framework joins its permission classes with `&` and `|`. */
function isPermission(walk: Walk, expr: Expr): boolean {
  const parts = typeof expr === 'object' && expr?.kind === 'array' ? expr.items : [expr];
  return parts.some((it) => PERMISSION_CLASS.test(lastNameIn(walk.code, it)));
}

/** `role in ("owner", "admin")` is a comparison with each. */
function amongTexts(left: Expr, collection: Expr): Expr {
  const items = typeof collection === 'object' && collection?.kind === 'array' ? collection.items : [];
  if (items.length === 0 || items.length > MAX_COMPARED || items.some((it) => typeof it !== 'string'))
    return { kind: 'among', item: left, of: collection };
  return items
    .map((right): Expr => ({ kind: 'binary', operator: '==', left, right }))
    .reduce((first, second) => ({ kind: 'binary', operator: '||', left: first, right: second }));
}
