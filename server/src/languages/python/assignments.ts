import { CONTEXT_OBJECT, type Expr } from '../../model/code-facts';
import { addField, assignAttribute } from './classes';
import { addKeys } from './dictionaries';
import { child, parts, type Syntax } from '../tree-sitter/syntax';
import { isTypeAlias, typeExpr } from './types';
import type { Walk } from './walk';

/** Gives a name, an attribute or a pattern of them a value. */
export function assignTo(walk: Walk, target: Syntax | undefined, value: Expr): void {
  if (!target) return;
  if (target.type === 'identifier') {
    const name = walk.textOf(target);
    walk.bind(name, value, walk.lastingFacts(name));
  } else if (target.type === 'attribute') assignMember(walk, target, value);
  else if (target.type === 'subscript') assignItem(walk, target, value);
  else if (isParenthesized(walk, target)) assignTo(walk, parts(target)[0], value);
  else {
    let isPositional = !target.type.includes('splat');
    parts(target).forEach((item, index) => {
      isPositional &&= !item.type.includes('splat');
      assignTo(
        walk,
        item,
        isPositional ? { kind: 'index', object: value, key: { kind: 'constant', value: index } } : null,
      );
    });
  }
}

/** The grammar takes `(name)` for a tuple, which only `(name,)` is. */
function isParenthesized(walk: Walk, target: Syntax): boolean {
  return target.type === 'tuple_pattern' && parts(target).length === 1 && !/,\s*\)$/.test(walk.textOf(target));
}

function assignItem(walk: Walk, target: Syntax, value: Expr): void {
  const item = walk.expression(target);
  if (typeof item !== 'object' || item?.kind !== 'index') return;
  walk.addReference({ kind: 'member', object: item.object, name: '__setitem__' }, target);
  if (child(target, 'value')?.type === 'attribute') noteFieldSet(walk, item.object, target);
  addKeys(walk, item.object, [[item.key, value]]);
}

/** `del store[key]` runs a method of the store. */
export function deletion(walk: Walk, node: Syntax): void {
  const targets = parts(node).flatMap((it) => (it.type === 'expression_list' ? parts(it) : it));
  for (const target of targets) {
    const item = walk.expression(target);
    if (typeof item === 'object' && item?.kind === 'index')
      walk.addReference({ kind: 'member', object: item.object, name: '__delitem__' }, target);
  }
}

function assignMember(walk: Walk, target: Syntax, value: Expr | undefined, type?: Expr): void {
  const holder = child(target, 'object');
  const object = walk.expression(holder);
  const name = walk.textOf(child(target, 'attribute'));
  if (
    value !== undefined &&
    value !== null &&
    typeof value !== 'string' &&
    CONTEXT_OBJECT.test(walk.textOf(child(holder, 'attribute') ?? holder))
  )
    (walk.code.attached ??= []).push([name, value, walk.place.scope]);
  const field: Expr = { kind: 'member', object, name };
  walk.noteMention(field, target);
  if (value !== undefined) walk.addWrite(field, target);
  if (typeof object === 'object' && object?.kind === 'this') {
    const isConstructor = walk.scopeAt(object.scope).owner.endsWith('.__init__');
    if (!isConstructor) noteFieldSet(walk, field, target);
    assignAttribute(walk, object.scope, { name, line: walk.lineOf(target), kind: 'field', value, type });
  } else if (typeof object === 'number' && value !== undefined) {
    const binding = walk.bindingAt(object);
    if (walk.place.names.current.get(binding.name) !== object) return noteFieldSet(walk, field, target);
    (binding.members ??= []).push([name, value]);
    if (walk.place.names === walk.moduleNames) walk.touch(binding.name);
  } else if (value !== undefined) noteFieldSet(walk, field, target);
}

function noteFieldSet(walk: Walk, field: Expr, target: Syntax): void {
  (walk.code.fieldsSet ??= []).push({ value: field, scope: walk.place.scope, line: walk.lineOf(target) });
}

/** A name that is first assigned at the top level or in a class body is a symbol. */
function declare(walk: Walk, node: Syntax, nameNode: Syntax): string | undefined {
  const { names, scope, owner } = walk.place;
  const name = walk.textOf(nameNode);
  if (!names.isClassBody && (names !== walk.moduleNames || scope !== 0)) return undefined;
  const kind = names.isClassBody ? 'property' : name === name.toUpperCase() ? 'constant' : 'variable';
  return walk.lastingFacts(name).symbol ?? walk.symbols.add({ kind, nameNode, node }, owner);
}

function assignedValue(walk: Walk, node: Syntax | undefined, name: string, isAlias: boolean): Expr | undefined {
  if (!node) return undefined;
  if (node.type === 'assignment') return assignment(walk, node);
  return isAlias || isTypeAlias(walk, node) ? typeExpr(walk, node) : walk.passedValue(node, name);
}

export function assignment(walk: Walk, node: Syntax): Expr {
  const [target, annotation, right] = [child(node, 'left'), child(node, 'type'), child(node, 'right')];
  if (target?.type !== 'identifier') {
    const key = walk.textOf(child(target, 'attribute') ?? child(target, 'subscript')).replace(/["']/g, '');
    const value = assignedValue(walk, right, key, false);
    if (target?.type === 'attribute') assignMember(walk, target, value, annotation && typeExpr(walk, annotation));
    else assignTo(walk, target, value ?? null);
    // What is assigned deep inside a library's object is otherwise not kept.
    if (walk.textOf(target).includes('.beat_schedule'))
      (walk.code.attached ??= []).push(['beat_schedule', value ?? null, walk.place.scope]);
    return value ?? null;
  }
  const name = walk.textOf(target);
  const symbol = declare(walk, node, target);
  const isAlias = node.type === 'type_alias_statement' || walk.textOf(annotation).endsWith('TypeAlias');
  return walk.at({ owner: symbol ?? walk.place.owner }, () => {
    const value = assignedValue(walk, right, name, isAlias);
    const binding = walk.bind(name, value, { ...walk.lastingFacts(name), symbol });
    const field = walk.place.names.isClassBody
      ? addField(walk, { name, line: walk.lineOf(target), kind: 'field', value, symbol })
      : undefined;
    if (annotation && !isAlias) {
      if (field) field.typeText = walk.source.oneLine(annotation.start, annotation.end);
      const annotate = (): void => {
        const type = typeExpr(walk, annotation);
        walk.bindingAt(binding).type = type;
        if (field) field.type = type;
      };
      if (symbol === undefined) annotate();
      else walk.later(annotate);
    }
    return binding;
  });
}

export function augmentedAssignment(walk: Walk, node: Syntax): void {
  const target = child(node, 'left');
  const before = walk.expression(target);
  const added = walk.expression(child(node, 'right'), walk.textOf(target));
  if (target?.type === 'attribute') noteFieldSet(walk, before, target);
  if (target?.type !== 'identifier') return;
  const operator = child(node, 'operator')?.type;
  // `filters &= Q(…)` names the columns of both.
  const joined: Expr =
    operator === '&=' || operator === '|=' ? { kind: 'choice', options: [null, before, added] } : null;
  assignTo(walk, target, operator === '+=' ? { kind: 'template', parts: [before, added] } : joined);
}
