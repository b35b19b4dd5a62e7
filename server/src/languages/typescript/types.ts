import type { Expr, Property } from '../../model/code-facts';
import { mayBeDeclared } from './accessors';
import { ts } from './compiler';
import { nameOf, textOf } from './syntax';
import type { Walk } from './walk';

const Kind = ts.SyntaxKind;

/** Built-in types whose value, for our purposes, is their first argument. Awaiting is implied everywhere. */
const TRANSPARENT = new Set([
  'Promise',
  'PromiseLike',
  'Awaited',
  'Partial',
  'Required',
  'Readonly',
  'NonNullable',
  'Pick',
  'Omit',
  'Exclude',
  'Extract',
]);
const LISTS = new Set(['Array', 'ReadonlyArray', 'Iterable', 'AsyncIterable', 'IterableIterator']);
const MAX_ALTERNATIVES = 12;

/** A type, as the expression for a value of that type; null for types that say nothing about targets of calls. */
export function typeExpr(walk: Walk, node: ts.TypeNode): Expr {
  switch (node.kind) {
    case Kind.TypeReference: {
      const { typeName, typeArguments } = node as ts.TypeReferenceNode;
      return namedType(walk, typeName, typeArguments);
    }
    case Kind.ArrayType:
      return { kind: 'list', item: typeExpr(walk, (node as ts.ArrayTypeNode).elementType) };
    case Kind.TupleType:
      return { kind: 'array', items: (node as ts.TupleTypeNode).elements.map((item) => typeExpr(walk, item)) };
    case Kind.ParenthesizedType:
    case Kind.NamedTupleMember:
    case Kind.OptionalType:
      return typeExpr(walk, (node as ts.ParenthesizedTypeNode).type);
    case Kind.TypeOperator: {
      const { operator, type } = node as ts.TypeOperatorNode;
      return operator === Kind.ReadonlyKeyword ? typeExpr(walk, type) : unevaluated(walk, type);
    }
    case Kind.UnionType:
    case Kind.IntersectionType: {
      const options = (node as ts.UnionTypeNode).types.map((type) => typeExpr(walk, type)).filter((it) => it !== null);
      if (options.length > MAX_ALTERNATIVES) return null;
      return options.length > 1 ? { kind: 'choice', options } : (options[0] ?? null);
    }
    case Kind.TypeLiteral:
      return objectType(walk, (node as ts.TypeLiteralNode).members);
    case Kind.TypeQuery:
      return entityName(walk, (node as ts.TypeQueryNode).exprName, false);
    case Kind.IndexedAccessType: {
      const { objectType: object, indexType } = node as ts.IndexedAccessTypeNode;
      const name = ts.isLiteralTypeNode(indexType) ? nameOf(indexType.literal) : undefined;
      const of = typeExpr(walk, object);
      unevaluated(walk, indexType);
      return name === undefined ? { kind: 'item', of } : { kind: 'member', object: of, name };
    }
    case Kind.FunctionType:
      return functionType(walk, node as ts.FunctionTypeNode);
    case Kind.ThisType:
      return walk.self === undefined ? null : { kind: 'this', scope: walk.self };
    case Kind.ImportType: {
      const { argument, qualifier, isTypeOf } = node as ts.ImportTypeNode;
      const specifier = ts.isLiteralTypeNode(argument) ? nameOf(argument.literal) : undefined;
      if (specifier === undefined) return null;
      const index = walk.addImport(specifier, walk.source.startLine(node));
      const of: Expr = { kind: 'import', index, name: nameOf(qualifier) };
      return isTypeOf ? of : { kind: 'instance', of };
    }
    default:
      return unevaluated(walk, node);
  }
}

/** A type that stands for no value of ours still uses the types that it names. */
function unevaluated(walk: Walk, node: ts.Node): null {
  if (node.kind === Kind.TypeReference) entityName(walk, (node as ts.TypeReferenceNode).typeName, true);
  if (node.kind === Kind.TypeQuery) entityName(walk, (node as ts.TypeQueryNode).exprName, false);
  ts.forEachChild(node, (child) => void unevaluated(walk, child));
  return null;
}

export function optionalType(walk: Walk, node: ts.TypeNode | undefined): Expr | undefined {
  return (node && typeExpr(walk, node)) ?? undefined;
}

/** Binds type parameters in the current block: to the class's arguments where there is a class, else to constraints. */
export function declareTypeParameters(
  walk: Walk,
  parameters: readonly ts.TypeParameterDeclaration[] | undefined,
  owner?: number,
): void {
  parameters?.forEach(({ name, constraint: bound, default: fallback }, index) => {
    const binding = walk.names.define(`type:${textOf(name)}`, null);
    const constraint = optionalType(walk, bound ?? fallback) ?? null;
    walk.bindingAt(binding).value =
      owner === undefined ? constraint : { kind: 'generic', class: owner, index, constraint };
  });
}

export function typeName(walk: Walk, name: string): Expr {
  return walk.names.declared(`type:${name}`) ?? walk.names.read(name);
}

function entityName(walk: Walk, name: ts.EntityName, isType: boolean): Expr {
  if (!ts.isIdentifier(name)) {
    const member = { kind: 'member', object: entityName(walk, name.left, false), name: textOf(name.right) } as const;
    if (mayBeDeclared(walk, member)) walk.noteRead(member, name);
    return member;
  }
  return walk.noteUse(isType ? typeName(walk, textOf(name)) : walk.names.read(textOf(name)), name);
}

function namedType(walk: Walk, name: ts.EntityName, typeArguments: readonly ts.TypeNode[] | undefined): Expr {
  const of = entityName(walk, name, true);
  const args = typeArguments?.map((argument) => typeExpr(walk, argument));
  const builtIn = typeof of === 'object' && of?.kind === 'global' ? of.name : undefined;
  if (builtIn !== undefined) {
    const first = args?.[0] ?? null;
    if (builtIn === 'const') return null;
    if (TRANSPARENT.has(builtIn)) return first;
    if (LISTS.has(builtIn)) return { kind: 'list', item: first };
    if (builtIn === 'ReturnType') return { kind: 'result', of: first };
    if (builtIn === 'InstanceType') return { kind: 'instance', of: first };
  }
  return { kind: 'instance', of, args };
}

function objectType(walk: Walk, members: readonly ts.TypeElement[]): Expr {
  const properties: Property[] = [];
  for (const member of members) {
    const name = nameOf(member.name);
    if (name === undefined) unevaluated(walk, member);
    else if (ts.isMethodSignature(member)) properties.push([name, functionType(walk, member)]);
    else if (ts.isPropertySignature(member)) properties.push([name, optionalType(walk, member.type) ?? null]);
  }
  // A value of this type may have more members than the type lists.
  return { kind: 'object', properties: [[null, null], ...properties] };
}

function functionType(walk: Walk, node: ts.SignatureDeclaration): Expr {
  const returnType = walk.names.inBlock(() => {
    declareTypeParameters(walk, node.typeParameters);
    for (const parameter of node.parameters) unevaluated(walk, parameter);
    return optionalType(walk, node.type);
  });
  if (returnType === undefined) return null;
  return { kind: 'function', scope: walk.addScope(walk.source.startLine(node), { returnType }) };
}
