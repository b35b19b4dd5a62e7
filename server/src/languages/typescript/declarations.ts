import type { Expr, Property } from '../../model/code-facts';
import type { SymbolKind } from '../../model/facts';
import { classExpr } from './classes';
import { assignsModuleExports } from './common-js';
import { ts } from './compiler';
import { functionExpr } from './functions';
import { bodyOf } from './naming';
import { bindPattern, declaredNames } from './patterns';
import { calleeName, hasModifier, isInlineFunction, nameOf, textOf, unwrap } from './syntax';
import { declareTypeParameters, optionalType, typeExpr } from './types';
import type { Walk } from './walk';

const Kind = ts.SyntaxKind;
const MAX_SHOWN_VALUE = 80;

export interface ValueDeclaration {
  /** Absent for a default export. */
  name: string | undefined;
  node: ts.Node;
  nameNode?: ts.Node;
  prefix?: string;
  exported?: boolean;
  /** An export of something declared elsewhere is no symbol of its own. */
  isExportOnly?: boolean;
  functionKind?: SymbolKind;
  valueKind?: SymbolKind;
}

/** Walks the value of a constant, an export or an assigned method, as the code of a new symbol. */
export function declaredValue(
  walk: Walk,
  initializer: ts.Expression,
  declaration: ValueDeclaration,
): { value: Expr; symbol?: string } {
  const inner = unwrap(initializer);
  const { node, exported, isExportOnly } = declaration;
  if (ts.isClassExpression(inner)) {
    return { value: classExpr(walk, inner, { name: declaration.name, fallbackName: 'default', node, exported }) };
  }
  const body = bodyOf(initializer);
  if (isExportOnly && !body && (declaration.name === undefined || namesSomething(inner))) {
    const listsExports = ts.isObjectLiteralExpression(inner) || ts.isCallExpression(inner);
    return { value: walk.expression(initializer, listsExports ? { prefix: '' } : undefined) };
  }
  const name = declaration.name ?? nameOf(body?.name) ?? 'default';
  const isFunction = body !== undefined && isInlineFunction(inner);
  const kind = declaration.functionKind ?? (isFunction ? 'function' : (declaration.valueKind ?? 'constant'));
  const isShort = initializer.end - initializer.pos <= MAX_SHOWN_VALUE;
  const opening = ts.isCallExpression(inner) || ts.isNewExpression(inner) ? inner.expression.end : undefined;
  const longEnd = opening !== undefined && opening - initializer.pos <= MAX_SHOWN_VALUE ? opening : initializer.pos - 1;
  const headEnd = body?.body.pos ?? (isShort ? node.end : longEnd);
  const symbol = walk.declareSymbol({
    name,
    kind,
    node,
    nameNode: declaration.nameNode,
    headEnd,
    prefix: declaration.prefix,
    exported,
  });
  const value = walk.ownedBy(symbol, () => walk.passedValue(initializer, { body, prefix: symbol, target: name }));
  return { value, symbol };
}

function namesSomething(node: ts.Expression): boolean {
  return (
    ts.isIdentifier(node) ||
    ts.isPropertyAccessExpression(node) ||
    ts.isBinaryExpression(node) ||
    ts.isVoidExpression(node) ||
    isImport(node)
  );
}

/** `require('x')` or a member of it: an import in all but syntax. */
function isImport(node: ts.Expression): boolean {
  if (ts.isPropertyAccessExpression(node)) return isImport(node.expression);
  return ts.isCallExpression(node) && calleeName(node) === 'require';
}

/** `statement` holds the modifiers and the comment, if the list stands in one. */
export function variables(walk: Walk, list: ts.VariableDeclarationList, statement?: ts.VariableStatement): void {
  const isTopLevel = walk.scope === 0 && walk.conditions.length === 0;
  const exported = statement !== undefined && hasModifier(statement, Kind.ExportKeyword);
  const valueKind = list.flags & ts.NodeFlags.Const ? 'constant' : 'variable';
  for (const declaration of list.declarations) {
    const { name: pattern, initializer } = declaration;
    const node = statement && list.declarations.length === 1 ? statement : declaration;
    const type = optionalType(walk, declaration.type);
    if (!ts.isIdentifier(pattern)) {
      // No one variable stands for the options of `const { a, b } = make({ … })`, so their functions go by `make`.
      const maker = initializer && isTopLevel ? unwrap(initializer) : undefined;
      const prefix = maker && ts.isCallExpression(maker) ? calleeName(maker) : undefined;
      const handler = maker && prefix !== undefined && bodyOf(maker) ? `${prefix}()` : undefined;
      const value = initializer ? walk.expression(initializer, { prefix, handler }) : null;
      bindPattern(walk, pattern, type === undefined ? value : { kind: 'typed', value, type });
      if (!isTopLevel || !initializer || isImport(unwrap(initializer))) continue;
      for (const name of declaredNames(pattern).map(textOf)) {
        walk.names.define(name, undefined, walk.declareSymbol({ name, kind: valueKind, node, exported }));
      }
      continue;
    }
    const name = textOf(pattern);
    const about = { name, node, nameNode: pattern, exported };
    let defined: { value?: Expr; symbol?: string };
    if (!initializer) defined = { symbol: isTopLevel ? walk.declareSymbol({ ...about, kind: valueKind }) : undefined };
    else if (isTopLevel ? !isImport(unwrap(initializer)) : isLocalFunction(initializer)) {
      defined = declaredValue(walk, initializer, { ...about, valueKind: isTopLevel ? valueKind : 'function' });
    } else {
      const prefix = walk.returnedLiterals.has(initializer) || isService(name, initializer) ? walk.owner : undefined;
      defined = { value: walk.expression(initializer, { target: name, prefix }) };
    }
    const declared = walk.names.define(name, defined.value, defined.symbol);
    walk.bindingAt(declared).type = type;
    if (list.flags & ts.NodeFlags.Using) noteDisposal(walk, declared, pattern);
    // The variable is exported, not its first value, so that members added to it later are found.
    if (isTopLevel && initializer && assignsModuleExports(initializer)) walk.addExport('=', declared);
  }
}

/** A local object whose methods are called from elsewhere, such as the one that a plugin decorates its server with. */
function isService(name: string, initializer: ts.Expression): boolean {
  return ts.isObjectLiteralExpression(initializer) && /(api|service|repo(sitory)?|controller|dao|manager)$/i.test(name);
}

/** `using` runs its object's disposer when the block ends. */
function noteDisposal(walk: Walk, object: number, node: ts.Identifier): void {
  for (const name of ['[Symbol.dispose]', '[Symbol.asyncDispose]'])
    walk.code.references.push(walk.referenceTo({ kind: 'member', object, name }, node));
}

function isLocalFunction(initializer: ts.Expression): boolean {
  const inner = unwrap(initializer);
  if (isInlineFunction(inner)) return true;
  return ts.isCallExpression(inner) && calleeName(inner) === 'useCallback' && bodyOf(inner) !== undefined;
}

export function functionDeclaration(walk: Walk, node: ts.FunctionDeclaration, overloads: ts.Node[]): Expr {
  // In a file that is being typed, the name may be there but empty.
  const name = nameOf(node.name) || 'default';
  const headEnd = node.body?.pos;
  const owner = walk.declareSymbol({ name, kind: 'function', node, nameNode: node.name, headEnd, overloads });
  const value = functionExpr(walk, node, { owner, named: true });
  return node.name ? walk.names.define(name, value, owner) : value;
}

export function typeAlias(walk: Walk, node: ts.TypeAliasDeclaration): void {
  const name = textOf(node.name);
  const symbol = walk.declareSymbol({ name, kind: 'type', node, nameNode: node.name });
  const value = walk.ownedBy(symbol, () =>
    walk.names.inBlock(() => {
      declareTypeParameters(walk, node.typeParameters);
      return typeExpr(walk, node.type);
    }),
  );
  walk.names.define(`type:${name}`, value, symbol);
}

export function enumDeclaration(walk: Walk, node: ts.EnumDeclaration): void {
  const name = textOf(node.name);
  const symbol = walk.declareSymbol({ name, kind: 'enum', node, nameNode: node.name });
  let next: number | undefined = 0;
  const properties = node.members.map((member): Property => {
    const key = nameOf(member.name) ?? '';
    const implicit: Expr = next === undefined ? null : { kind: 'constant', value: next };
    const value = member.initializer ? walk.expression(member.initializer, { target: key }) : implicit;
    const number = typeof value === 'object' && value?.kind === 'constant' ? value.value : undefined;
    next = typeof number === 'number' ? number + 1 : undefined;
    return [key, value];
  });
  walk.names.define(name, { kind: 'object', properties }, symbol);
  // As a type it is one of its values, not the object that lists them.
  walk.names.define(`type:${name}`, null, symbol);
}

export function namespaceDeclaration(walk: Walk, node: ts.ModuleDeclaration): void {
  const name = node.name.kind === Kind.Identifier ? textOf(node.name) : node.name.text;
  const symbol = walk.declareSymbol({ name, kind: 'namespace', node, nameNode: node.name, headEnd: node.name.end });
  const properties: Property[] = [];
  const { body } = node;
  if (body && ts.isModuleBlock(body)) {
    const collect = (member: string, value: Expr): void => void properties.push([member.replace(/^type:/, ''), value]);
    walk.ownedBy(symbol, () => walk.names.inBlock(() => walk.statements(body.statements, collect)));
  }
  if (node.name.kind !== Kind.Identifier) return;
  const declared = walk.names.declare(name);
  if (walk.bindingAt(declared).value === undefined) walk.names.define(name, { kind: 'object', properties }, symbol);
  else for (const [member, value] of properties) walk.names.addMember(declared, member as string, value);
}
