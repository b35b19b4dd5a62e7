import { ts } from './compiler';

const Kind = ts.SyntaxKind;

export type InlineFunction = ts.ArrowFunction | ts.FunctionExpression;

export function textOf(name: ts.MemberName): string {
  const escaped = name.escapedText as string;
  // The parser adds an underscore to names that begin with two.
  return escaped.startsWith('___') ? escaped.slice(1) : escaped;
}

/** A property's or export's name, unless it is computed from something other than a literal. */
export function nameOf(name: ts.Node | undefined): string | undefined {
  if (!name) return undefined;
  if (ts.isIdentifier(name) || ts.isPrivateIdentifier(name)) return textOf(name);
  const literal = ts.isComputedPropertyName(name) ? name.expression : name;
  return ts.isStringLiteralLike(literal) || ts.isNumericLiteral(literal) ? literal.text : undefined;
}

/** Past parentheses, casts and `!`. */
export function unwrap(node: ts.Expression): ts.Expression {
  let inner = node;
  while (
    inner.kind === Kind.ParenthesizedExpression ||
    inner.kind === Kind.AsExpression ||
    inner.kind === Kind.SatisfiesExpression ||
    inner.kind === Kind.NonNullExpression ||
    inner.kind === Kind.TypeAssertionExpression
  ) {
    inner = (inner as ts.ParenthesizedExpression).expression;
  }
  return inner;
}

export function isInlineFunction(node: ts.Node): node is InlineFunction {
  return node.kind === Kind.ArrowFunction || node.kind === Kind.FunctionExpression;
}

export function modifiersOf(node: ts.Node): readonly ts.ModifierLike[] {
  return (node as { modifiers?: readonly ts.ModifierLike[] }).modifiers ?? [];
}

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return modifiersOf(node).some((modifier) => modifier.kind === kind);
}

/** The last name of a callee: `get` in `router.get(...)`. */
export function calleeName(call: ts.CallExpression | ts.NewExpression): string | undefined {
  const callee = call.expression;
  if (ts.isIdentifier(callee)) return textOf(callee);
  return ts.isPropertyAccessExpression(callee) ? textOf(callee.name) : undefined;
}

/** `a.b.c` as text, for plain chains of names. */
export function dottedName(node: ts.Expression): string | undefined {
  if (ts.isIdentifier(node)) return textOf(node);
  if (!ts.isPropertyAccessExpression(node)) return undefined;
  const object = dottedName(node.expression);
  return object && `${object}.${textOf(node.name)}`;
}

export function hasDirective(statements: readonly ts.Statement[], directive: string): boolean {
  for (const statement of statements) {
    if (!ts.isExpressionStatement(statement) || !ts.isStringLiteral(statement.expression)) break;
    if (statement.expression.text === directive) return true;
  }
  return false;
}
