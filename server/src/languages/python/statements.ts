import type { Expr } from '../../model/code-facts';
import type { LineRange } from '../../model/graph';
import { noteMethodArm } from '../method-arms';
import { noteIfSwallowed } from '../swallowing';
import { child, childrenIn, parts, type Syntax } from '../tree-sitter/syntax';
import { noteUnawaited } from '../check-calls';
import { assignment, assignTo, augmentedAssignment, deletion } from './assignments';
import { classDefinition } from './classes';
import { hasDecorator } from './decorators';
import { functionDefinition } from './functions';
import { importFrom, importStatement } from './imports';
import { forStatement } from './loops';
import { bareString } from './syntax';
import type { Walk } from './walk';

const CONTEXT_METHODS = ['__enter__', '__exit__', '__aenter__', '__aexit__'];
const CATCHES_REFUSALS = /^except\s*:|^[^:]*(\b(Base|HTTP)?Exception\b|Auth|Permission|Forbidden|Credential)/;

export function block(walk: Walk, node: Syntax | undefined): void {
  const nodes = parts(node);
  const definedName = (it: Syntax | undefined): string => walk.textOf(child(child(it, 'definition') ?? it, 'name'));
  let overloads: Syntax[] = [];
  const { conditions } = walk.place;
  nodes.forEach((it, at) => {
    if (node?.type === 'module') walk.topLevel = it;
    if (hasDecorator(walk, it, /\boverload$/) && definedName(it) === definedName(nodes[at + 1])) overloads.push(it);
    else {
      statement(walk, it, overloads);
      if (it.type === 'call') noteUnawaited(walk.code, walk.textOf(child(it, 'function')));
      overloads = [];
    }
  });
  walk.place.conditions = conditions;
}

function statement(walk: Walk, whole: Syntax, overloads: Syntax[] = []): void {
  const node = child(whole, 'definition') ?? whole;
  switch (node.type) {
    case 'function_definition':
      return functionDefinition(walk, node, whole, overloads);
    case 'class_definition':
      return classDefinition(walk, node, whole);
    case 'import_statement':
      return importStatement(walk, node);
    case 'import_from_statement':
      return importFrom(walk, node);
    case 'assignment':
    case 'type_alias_statement':
      return void assignment(walk, node);
    case 'augmented_assignment':
      return augmentedAssignment(walk, node);
    case 'return_statement': {
      const [value] = parts(node);
      return walk.addReturn(value ? walk.passedValue(value) : { kind: 'constant', value: null });
    }
    case 'delete_statement':
      return deletion(walk, node);
    case 'raise_statement':
      return raise(walk, node);
    case 'if_statement':
      return conditional(walk, [node, ...childrenIn(node, 'alternative')]);
    case 'for_statement':
      return forStatement(walk, node);
    case 'try_statement':
      return tryStatement(walk, node);
    case 'while_statement':
    case 'except_clause':
    case 'case_clause':
      return walk.branch(null, () => block(walk, node));
    case 'case_pattern':
      return bindCaptures(walk, node);
    case 'with_item':
      return withItem(walk, node);
    case 'as_pattern':
      return bindAlias(walk, node);
    case 'global_statement':
    case 'nonlocal_statement':
      for (const name of parts(node)) walk.place.names.borrowed.add(walk.textOf(name));
      return;
    case 'future_import_statement':
      return;
    default:
      if (!/_(statement|clause|item)$|^(block|ERROR)$/.test(node.type)) walk.expression(node);
      else if (!bareString(node)) block(walk, node);
  }
}

/** To raise a class is to call it. */
function raise(walk: Walk, node: Syntax): void {
  const [error, ...causes] = parts(node);
  const callee = walk.expression(error);
  const isClass = error?.type === 'identifier' && /^[A-Z].*[a-z]/.test(walk.textOf(error));
  if (isClass) walk.addCall({ callee, args: [], line: walk.lineOf(error) });
  for (const cause of causes) walk.expression(cause);
}

function tryStatement(walk: Walk, node: Syntax): void {
  const { code } = walk;
  const tried = code.calls.length;
  for (const part of parts(node)) {
    const start = code.calls.length;
    statement(walk, part);
    if (part.type !== 'except_clause') continue;
    if (code.calls.length > start) (code.catches ??= []).push([tried, start, code.calls.length]);
    const text = walk.textOf(part);
    if (CATCHES_REFUSALS.test(text)) noteIfSwallowed(code, text, [tried, start]);
  }
}

function conditional(walk: Walk, [clause, ...rest]: Syntax[]): void {
  if (!clause) return;
  const condition = child(clause, 'condition');
  // Imports that only a type checker runs are the ones that annotations mean.
  const test: Expr =
    /\bTYPE_CHECKING$/.test(walk.textOf(condition)) && condition?.type !== 'not_operator'
      ? { kind: 'constant', value: true }
      : walk.expression(condition);
  const [next] = rest;
  walk.branch(
    test,
    () => arm(walk, test, child(clause, 'consequence')),
    () =>
      next?.type === 'else_clause'
        ? arm(walk, { kind: 'not', value: test }, child(next, 'body'))
        : conditional(walk, rest),
  );
  const body = child(clause, 'consequence');
  const ending = parts(body).at(-1)?.type ?? '';
  // The rest of the block only runs where the test fails.
  if (ending === 'continue_statement' && test !== null)
    walk.place.conditions = [...walk.place.conditions, { kind: 'not', value: test }];
  if (!body || walk.place.conditions.length > 0 || !/^(return|raise)_/.test(ending)) return;
  const after = (): LineRange => ({ first: walk.source.lineAt(body.end - 1) + 1 });
  noteMethodArm(walk.code, walk.scopeAt(walk.place.function), { kind: 'not', value: test }, after);
}

function arm(walk: Walk, test: Expr, body: Syntax | undefined): void {
  const { calls, details } = walk.code;
  const start = calls.length;
  block(walk, body);
  if (!body) return;
  const [line, endLine] = [walk.lineOf(body), walk.source.lineAt(body.end - 1)];
  noteMethodArm(walk.code, walk.scopeAt(walk.place.function), test, () => ({ first: line, last: endLine }));
  details?.branches.push({ scope: walk.place.scope, test, calls: [start, calls.length], line, endLine });
}

/** A `with` runs the methods that enter and leave its object. */
function withItem(walk: Walk, node: Syntax): void {
  const [written] = parts(node);
  const isNamed = written?.type === 'as_pattern';
  const object = walk.expression(isNamed ? parts(written)[0] : written);
  if (isNamed) assignTo(walk, child(written, 'alias'), object);
  for (const name of CONTEXT_METHODS) walk.addReference({ kind: 'member', object, name }, node);
}

/** `except Kind as name`, where the name is an instance, and a pattern's `as`. */
function bindAlias(walk: Walk, node: Syntax): void {
  const [source] = parts(node);
  const value = walk.expression(source);
  const isCaught = /except\W*$/.test(walk.source.text.slice(Math.max(0, node.start - 12), node.start));
  assignTo(walk, child(node, 'alias'), isCaught ? { kind: 'instance', of: value } : value);
}

/** The names that a `case` captures hide outer ones; their values are not known. */
function bindCaptures(walk: Walk, node: Syntax): void {
  if (node.type === 'identifier') return assignTo(walk, node, null);
  const inner = parts(node);
  if (node.type === 'dotted_name' && inner.length > 1) return readDottedName(walk, node);
  if (node.type === 'class_pattern' && inner[0]) readDottedName(walk, inner[0]);
  const hasLabel = node.type === 'class_pattern' || node.type === 'keyword_pattern';
  for (const part of inner.slice(hasLabel ? 1 : 0)) bindCaptures(walk, part);
}

/** The constant or the class that a `case` compares with. */
function readDottedName(walk: Walk, node: Syntax): void {
  const [root, ...names] = parts(node);
  let value = walk.expression(root);
  for (const name of names) {
    value = { kind: 'member', object: value, name: walk.textOf(name) };
    walk.noteMention(value, name);
  }
  if (names.length > 0) walk.addRead(value, node);
}
