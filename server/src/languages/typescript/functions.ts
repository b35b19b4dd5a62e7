import type { Expr, ParameterFact, ScopeFact } from '../../model/code-facts';
import { ts } from './compiler';
import { decoratorsOf } from './decorators';
import { type Naming, storedName } from './naming';
import { bindPattern } from './patterns';
import { hasModifier, type InlineFunction, nameOf, unwrap } from './syntax';
import { declareTypeParameters, optionalType } from './types';
import type { Walk } from './walk';

type FunctionNode = ts.SignatureDeclaration & { body?: ts.ConciseBody };

export function functionExpr(walk: Walk, node: FunctionNode, facts: Partial<ScopeFact> = {}): Expr {
  const scope = walk.addScope(walk.source.startLine(node), facts);
  walkFunction(walk, node, scope);
  return { kind: 'function', scope };
}

/** An arrow function or function expression, which is a symbol only if `naming` says so. */
export function inlineFunction(walk: Walk, node: InlineFunction, naming: Naming | undefined): Expr {
  if (naming?.body === node) return functionExpr(walk, node, { named: true });
  if (naming?.handler === undefined) return functionExpr(walk, node);
  const name = nameOf(node.name) ?? storedName(naming.handler);
  const owner = walk.declareSymbol({ name, kind: 'handler', node, headEnd: node.body.pos });
  return functionExpr(walk, node, { owner, named: true });
}

/** Fills in `scope` from the function's parameters and body. */
export function walkFunction(walk: Walk, node: FunctionNode, scope: number): void {
  const facts = walk.scopeAt(scope);
  if (hasModifier(node, ts.SyntaxKind.AsyncKeyword)) facts.isAsync = true;
  const parameters = node.parameters.filter(({ name }) => nameOf(name) !== 'this');
  // Decorators run where the class is declared, not inside the function.
  const decorators = parameters.map((parameter) => walk.ownedBy(facts.owner, () => decoratorsOf(walk, parameter)));
  walk.inFunction(scope, node.kind === ts.SyntaxKind.ArrowFunction, () => {
    const ownName = ts.isFunctionExpression(node) ? nameOf(node.name) : undefined;
    if (ownName !== undefined) walk.names.define(ownName, { kind: 'function', scope });
    declareTypeParameters(walk, node.typeParameters);
    parameters.forEach((parameter, index) => {
      facts.parameters.push(parameterFact(walk, parameter, decorators[index]));
      bindPattern(walk, parameter.name, { kind: 'parameter', scope, index });
    });
    facts.returnType = optionalType(walk, node.type);
    const { body } = node;
    if (body && ts.isBlock(body)) {
      walk.noteDirective(body.statements);
      for (const literal of facts.named ? returnedLiterals(body.statements) : []) walk.returnedLiterals.add(literal);
      walk.statements(body.statements);
    } else if (body) returnValue(walk, body);
  });
}

/** The object in `const service = { ... }; return service`, or in `return { ...service, save: service.save }`. */
function returnedLiterals(statements: readonly ts.Statement[]): ts.Expression[] {
  const last = statements.findLast(ts.isReturnStatement)?.expression;
  const returned = last && unwrap(last);
  if (!returned) return [];
  const names = (ts.isObjectLiteralExpression(returned) ? returned.properties.map(sourceOf) : [returned]).map(
    (it) => it && ts.isIdentifier(it) && nameOf(it),
  );
  const declarations = statements.filter(ts.isVariableStatement).flatMap((it) => it.declarationList.declarations);
  return declarations.flatMap(({ name, initializer }) =>
    initializer && ts.isObjectLiteralExpression(initializer) && names.includes(nameOf(name) ?? '') ? initializer : [],
  );
}

/** The object that a property takes its value from. */
function sourceOf(property: ts.ObjectLiteralElementLike): ts.Expression | undefined {
  if (ts.isSpreadAssignment(property)) return property.expression;
  const value = ts.isPropertyAssignment(property) ? property.initializer : undefined;
  return value && ts.isPropertyAccessExpression(value) ? value.expression : undefined;
}

export function returnValue(walk: Walk, node: ts.Expression | undefined): void {
  const { named, owner } = walk.scopeAt(walk.function);
  const returnsObject = named && node !== undefined && ts.isObjectLiteralExpression(skipParentheses(node));
  const naming = returnsObject ? { prefix: owner } : undefined;
  walk.addReturn(node ? walk.passedValue(node, naming) : { kind: 'constant', value: null });
}

function skipParentheses(node: ts.Expression): ts.Expression {
  return ts.isParenthesizedExpression(node) ? skipParentheses(node.expression) : node;
}

function parameterFact(walk: Walk, parameter: ts.ParameterDeclaration, decorators: Expr[] | undefined): ParameterFact {
  const name = nameOf(parameter.name) ?? '';
  return {
    name,
    type: optionalType(walk, parameter.type),
    default: parameter.initializer && walk.passedValue(parameter.initializer, { target: name }),
    optional: parameter.questionToken && true,
    rest: parameter.dotDotDotToken && 'positional',
    decorators,
  };
}
