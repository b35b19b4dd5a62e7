import { CONTEXT_OBJECT, type Expr } from '../../model/code-facts';
import { mayBeDeclared } from './accessors';
import { assignField, meansStaticThis } from './classes';
import { pastExportsAlias } from './common-js';
import { noteAddress } from './addresses';
import { ts } from './compiler';
import { addElement } from './elements';
import { declaredValue } from './declarations';
import { bodyOf } from './naming';
import { dottedName, nameOf, textOf, unwrap } from './syntax';
import type { Walk } from './walk';

const LOCATION = /^((window|document)\.location(\.href)?|location\.href)$/;
const STATE_HOLDER = /^(state|draft|self|vm|that|\$scope|\w*[sS]tore)$/;
const Kind = ts.SyntaxKind;

export function assignment(walk: Walk, node: ts.BinaryExpression): Expr {
  const target = unwrap(node.left);
  if (ts.isIdentifier(target)) return assignVariable(walk, textOf(target), node);
  if (ts.isPropertyAccessExpression(target) && node.operatorToken.kind !== Kind.PlusEqualsToken) {
    // An unknown value is null, and must not be walked a second time: compilers chain dozens of such assignments.
    const exported = commonJsExport(walk, target, node);
    return exported === undefined ? noteAttached(walk, target, assignMember(walk, target, node)) : exported;
  }
  walk.expression(target);
  return walk.passedValue(node.right);
}

function assignVariable(walk: Walk, name: string, node: ts.BinaryExpression): Expr {
  const declared = walk.names.declared(name);
  // `let queue; if (…) queue = { add() {} }` declares its methods as an initializer would.
  const isTopLevel = walk.function === 0 && declared !== undefined && walk.bindingAt(declared).symbol !== undefined;
  const prefix = isTopLevel && ts.isObjectLiteralExpression(node.right) ? name : undefined;
  const right = walk.passedValue(node.right, { target: name, prefix });
  if (declared === undefined) return right;
  const left = walk.names.current(declared);
  const operator = node.operatorToken.kind;
  let value: Expr = null;
  if (operator === Kind.EqualsToken) value = right;
  else if (operator === Kind.PlusEqualsToken) value = { kind: 'template', parts: [left, right] };
  else if (operator === Kind.BarBarEqualsToken || operator === Kind.QuestionQuestionEqualsToken) {
    value = walk.names.isOwnVariable(declared) ? { kind: 'binary', operator: '??', left, right } : right;
  }
  walk.names.assign(declared, value);
  return value;
}

/** `module.exports = ...`, `module.exports.name = ...` and `exports.name = ...`. */
function commonJsExport(walk: Walk, target: ts.PropertyAccessExpression, node: ts.BinaryExpression): Expr | undefined {
  const path = dottedName(target);
  const match = path === undefined ? null : /^(?:module\.exports|exports(?=\.))(?:\.([^.]+))?$/.exec(path);
  if (!match || walk.names.declared(path?.startsWith('module') ? 'module' : 'exports') !== undefined) return undefined;
  const name = match[1];
  const declaration = { node, nameNode: target, exported: true };
  const { value } = declaredValue(walk, pastExportsAlias(node.right), { ...declaration, name, isExportOnly: true });
  walk.addExport(name ?? '=', value);
  return value;
}

/** `Object.assign(module.exports, { a, b() {} })` exports each property. */
export function assignedExports(walk: Walk, node: ts.CallExpression): Expr | undefined {
  const [target, source, ...rest] = node.arguments;
  if (!target || !source || rest.length > 0 || !ts.isObjectLiteralExpression(source)) return undefined;
  if (dottedName(node.expression) !== 'Object.assign') return undefined;
  const path = dottedName(target);
  if (path !== 'module.exports' && path !== 'exports') return undefined;
  if (walk.names.declared(path === 'exports' ? path : 'module') !== undefined) return undefined;
  const value = walk.expression(source, { prefix: '' });
  for (const [key, member] of membersOf(walk, value)) walk.addExport(key, member);
  return value;
}

/** `Meter.prototype = { tick() {} }`. */
function assignPrototype(walk: Walk, constructor: number, value: Expr): Expr {
  for (const [key, member] of membersOf(walk, value)) walk.names.addMember(constructor, key, member);
  return value;
}

function membersOf(walk: Walk, literal: Expr): [string, Expr][] {
  const object = typeof literal === 'number' ? walk.bindingAt(literal).value : literal;
  const properties = typeof object === 'object' && object?.kind === 'object' ? object.properties : [];
  return properties.filter((it): it is [string, Expr] => typeof it[0] === 'string');
}

function noteAttached(walk: Walk, { expression, name }: ts.PropertyAccessExpression, value: Expr): Expr {
  const holder = unwrap(expression);
  const holderName = nameOf(ts.isPropertyAccessExpression(holder) ? holder.name : holder) ?? '';
  if (typeof value !== 'string' && value !== null && CONTEXT_OBJECT.test(holderName))
    (walk.code.attached ??= []).push([textOf(name), value, walk.scope]);
  const { details } = walk.code;
  if (details && (holder.kind === Kind.ThisKeyword || STATE_HOLDER.test(holderName)))
    (details.stored ??= []).push([textOf(name), value, walk.scope]);
  return value;
}

/** At the top of a file, a function that is put on a declared object is a symbol, and so are an object's methods. */
function memberValue(
  walk: Walk,
  target: ts.PropertyAccessExpression,
  node: ts.BinaryExpression,
  holder: string | undefined,
): Expr {
  const name = textOf(target.name);
  if (holder !== undefined && addsMethod(walk, holder, node.right)) {
    const prefix = walk.function === 0 ? holder : walk.owner;
    return declaredValue(walk, node.right, { name, node, nameNode: target, prefix, functionKind: 'method' }).value;
  }
  if (holder === undefined || walk.function !== 0) return walk.passedValue(node.right, { target: name });
  const prefix = ts.isObjectLiteralExpression(node.right) ? `${holder}.${name}` : undefined;
  return walk.passedValue(node.right, { target: name, prefix });
}

/** Inside a function, only to what is named like a class, as in the factory of a model. */
function addsMethod(walk: Walk, holder: string, value: ts.Expression): boolean {
  return (walk.function === 0 || /^[A-Z][a-z]\w*$/.test(holder)) && bodyOf(value) !== undefined;
}

function noteWrite(walk: Walk, object: ts.Expression, target: ts.PropertyAccessExpression): void {
  if (object.kind !== Kind.ThisKeyword && !ts.isIdentifier(object)) return;
  const member = { kind: 'member', object: walk.expression(object), name: textOf(target.name) } as const;
  if (mayBeDeclared(walk, member)) walk.noteWrite(member, target);
}

/** The binding of `function Meter() {}`, in whose own body `this` is the new object. */
function enclosingConstructor(walk: Walk): number | undefined {
  const { parent, self } = walk.scopeAt(walk.function);
  const isConstructor = parent === 0 && walk.self === walk.function && !self && /^[A-Z][a-z]\w*$/.test(walk.owner);
  return isConstructor ? walk.names.declared(walk.owner) : undefined;
}

function assignMethod(walk: Walk, constructor: number, method: Expr, name: string): Expr {
  if (typeof method === 'object' && method?.kind === 'function')
    walk.scopeAt(method.scope).self = { object: constructor };
  walk.names.addMember(constructor, name, method);
  return method;
}

function assignMember(walk: Walk, target: ts.PropertyAccessExpression, node: ts.BinaryExpression): Expr {
  const name = textOf(target.name);
  const object = unwrap(target.expression);
  noteWrite(walk, object, target);
  const constructor = object.kind === Kind.ThisKeyword && bodyOf(node.right) ? enclosingConstructor(walk) : undefined;
  if (constructor !== undefined)
    return assignMethod(walk, constructor, memberValue(walk, target, node, walk.owner), name);
  if (object.kind === Kind.ThisKeyword || meansStaticThis(walk, object)) {
    const value = walk.passedValue(node.right, { target: name });
    assignField(walk, name, value, walk.source.endLine(target));
    return value;
  }
  const holder = dottedName(object)?.replace(/\.prototype$/, '');
  const declared = holder === undefined ? undefined : walk.names.declared(holder);
  if (holder === undefined || declared === undefined) {
    walk.expression(object);
    // `client.defaults.baseURL = x` is kept under its dotted name.
    const [root = '', ...rest] = holder?.split('.') ?? [];
    const outer = rest.length ? walk.names.declared(root) : undefined;
    const value = memberValue(walk, target, node, outer === undefined ? undefined : holder);
    // To set the location is to follow a link.
    if (LOCATION.test(`${holder}.${name}`)) addElement(walk, 'a', [['href', value]], walk.source.endLine(target));
    if (outer !== undefined && walk.names.isOwnVariable(outer))
      walk.names.addMember(outer, [...rest, name].join('.'), value);
    return value;
  }
  if (name === 'prototype' && walk.function === 0 && ts.isObjectLiteralExpression(node.right))
    return assignPrototype(walk, declared, walk.expression(node.right, { prefix: holder }));
  const isMethod = addsMethod(walk, holder, node.right);
  const value = memberValue(walk, target, node, holder);
  if (isMethod && typeof value === 'object' && value?.kind === 'function') {
    walk.scopeAt(value.scope).self = { object: declared };
  }
  if (walk.names.isOwnVariable(declared)) walk.names.addMember(declared, name, value);
  noteAddress(walk, declared, target, value);
  if (name === 'value' && value !== null) (walk.code.valuesSet ??= []).push([declared, value, walk.scope]);
  return value;
}
