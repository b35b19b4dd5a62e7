import type { Expr, Property } from '../../model/code-facts';
import { ts } from './compiler';
import { componentsIn, isShownElement } from './elements';
import { functionExpr } from './functions';
import { MAX_LITERAL_ITEMS } from './literals';
import { MarkupWalk } from './markup';
import { bodyOf, MODEL_HOOK, type Naming } from './naming';
import { nameOf } from './syntax';
import type { Walk } from './walk';

/** Options under which libraries take the function that does a job's work. A model's hooks are given so too. */
const HANDLER_OPTIONS = new Set(['run', 'onTick', 'eachMessage', 'eachBatch']);

export function objectLiteral(walk: Walk, node: ts.ObjectLiteralExpression, naming: Naming | undefined): Expr {
  const properties = node.properties.map((property) => propertyOf(walk, property, naming));
  const isCut = properties.length > MAX_LITERAL_ITEMS;
  const object: Expr = {
    kind: 'object',
    properties: isCut ? [[null, null], ...properties.slice(0, MAX_LITERAL_ITEMS)] : properties,
  };
  const methods = node.properties.flatMap((property, index) => {
    const value = properties[index]?.[1];
    const hasOwnThis = !ts.isPropertyAssignment(property) || ts.isFunctionExpression(property.initializer);
    return hasOwnThis && typeof value === 'object' && value?.kind === 'function' ? [value.scope] : [];
  });
  if (methods.length === 0) return object;
  // A binding, so that each method's `this` need not repeat the object.
  const self = walk.code.bindings.push({ name: '', scope: walk.scope, value: object }) - 1;
  for (const scope of methods) walk.scopeAt(scope).self = { object: self };
  return self;
}

function propertyOf(walk: Walk, node: ts.ObjectLiteralElementLike, naming: Naming | undefined): Property {
  if (ts.isSpreadAssignment(node)) return [null, walk.expression(node.expression)];
  const name = nameOf(node.name);
  const computed = ts.isComputedPropertyName(node.name) ? walk.expression(node.name.expression) : null;
  // An unknown key must not read as a spread.
  const key: Expr = name ?? computed ?? { kind: 'choice', options: [] };
  if (ts.isShorthandPropertyAssignment(node)) return [key, walk.passedValue(node.name)];
  if (ts.isPropertyAssignment(node) && isShownElement(name, node.initializer))
    return [key, componentsIn(walk, node.initializer)];
  if (name === 'template' && ts.isPropertyAssignment(node) && ts.isStringLiteralLike(node.initializer))
    new MarkupWalk(walk, node.initializer.text, 'html', walk.source.startLine(node.initializer)).tags(
      /^(routerLink|href)$/,
    );

  const isOption =
    naming?.prefix === undefined && name !== undefined && (HANDLER_OPTIONS.has(name) || MODEL_HOOK.test(name));
  const isHandler = name === 'handler' || isOption;
  const prefix = naming?.prefix;
  const body = ts.isPropertyAssignment(node) ? bodyOf(node.initializer) : node;
  const isSymbol = name !== undefined && body !== undefined && (prefix !== undefined || isHandler);
  const owner = isSymbol
    ? walk.declareSymbol({
        name,
        kind: isHandler ? 'handler' : 'method',
        node,
        nameNode: node.name,
        headEnd: body.body?.pos,
        prefix,
      })
    : walk.owner;

  return walk.ownedBy(owner, (): Property => {
    if (ts.isPropertyAssignment(node)) {
      const path = prefix === undefined || name === undefined ? undefined : prefix ? `${prefix}.${name}` : name;
      return [
        key,
        walk.passedValue(node.initializer, { body: isSymbol ? body : undefined, prefix: path, target: name }),
      ];
    }
    const method = functionExpr(walk, node, isSymbol ? { named: true } : {});
    if (ts.isSetAccessorDeclaration(node)) return [{ kind: 'choice', options: [] }, null];
    return [key, ts.isGetAccessorDeclaration(node) ? { kind: 'result', of: method } : method];
  });
}
