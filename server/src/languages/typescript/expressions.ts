import type { Expr } from '../../model/code-facts';
import { looksSecret } from '../../text/redact';
import { mayBeDeclared } from './accessors';
import { assignment } from './assignments';
import { callExpr, taggedTemplate } from './calls';
import { classExpr } from './classes';
import { ts } from './compiler';
import { isSearch, orderTest, wasFound } from './searches';
import { jsxElement } from './elements';
import { noteImportedVariable, noteVariable } from './environment';
import { inlineFunction } from './functions';
import { MAX_LITERAL_ITEMS, textExpr } from './literals';
import type { Naming } from './naming';
import { noteReference } from './references';
import { objectLiteral } from './objects';
import { textOf } from './syntax';
import { templateExpr } from './templates';
import { typeExpr } from './types';
import { opposite, type Walk } from './walk';

const Kind = ts.SyntaxKind;

/** Records the calls and functions inside `node`, and returns its language-neutral form. */
export function expression(walk: Walk, node: ts.Expression, naming?: Naming): Expr {
  switch (node.kind) {
    case Kind.Identifier: {
      const name = walk.names.read(textOf(node as ts.Identifier));
      if (typeof name !== 'number') walk.noteMention(name, node);
      else noteImportedVariable(walk, name, node);
      noteStore(walk, name, node);
      return walk.noteUse(name, node);
    }
    case Kind.PropertyAccessExpression: {
      const { expression: object, name } = node as ts.PropertyAccessExpression;
      const member = { kind: 'member', object: expression(walk, object, naming), name: textOf(name) } as const;
      noteVariable(walk, member.object, member.name, node);
      walk.noteMention(member, node);
      if (walk.source.text[node.end] !== '(' && mayBeDeclared(walk, member)) walk.noteRead(member, node);
      return member;
    }
    case Kind.CallExpression:
    case Kind.NewExpression:
      return callExpr(walk, node as ts.CallExpression, naming);
    case Kind.StringLiteral:
    case Kind.NoSubstitutionTemplateLiteral:
      if (walk.source.holdsSecret(node.pos, node.end)) return null;
      return textExpr((node as ts.StringLiteral).text, naming?.target);
    case Kind.TemplateExpression:
      return templateExpr(walk, node as ts.TemplateExpression, naming?.target);
    case Kind.NumericLiteral: {
      const { text } = node as ts.NumericLiteral;
      return looksSecret(text, naming?.target) ? null : { kind: 'constant', value: Number(text) };
    }
    case Kind.RegularExpressionLiteral: {
      const { text } = node as ts.RegularExpressionLiteral;
      // Only an anchored one can be a path, or tell one from a whole URL. One that replaces may make a path.
      const isKept = text.startsWith('/^') || /replace(All)?\($/.test(walk.source.text.slice(node.pos - 11, node.pos));
      const end = text.lastIndexOf('/');
      return isKept && text.length < 200
        ? { kind: 'pattern', source: text.slice(1, end), flags: text.slice(end + 1) }
        : null;
    }
    case Kind.TrueKeyword:
    case Kind.FalseKeyword:
      return { kind: 'constant', value: node.kind === Kind.TrueKeyword };
    case Kind.NullKeyword:
      return { kind: 'constant', value: null };
    case Kind.ThisKeyword:
    case Kind.SuperKeyword:
      if (walk.self === undefined) return null;
      return { kind: node.kind === Kind.ThisKeyword ? 'this' : 'super', scope: walk.self };
    case Kind.ArrowFunction:
    case Kind.FunctionExpression:
      return inlineFunction(walk, node as ts.ArrowFunction, naming);
    case Kind.ClassExpression:
      return classExpr(walk, node as ts.ClassExpression, { fallbackName: naming?.target });
    case Kind.ObjectLiteralExpression:
      return objectLiteral(walk, node as ts.ObjectLiteralExpression, naming);
    case Kind.ArrayLiteralExpression: {
      const inner = naming && { handler: naming.handler, target: naming.target };
      const items = (node as ts.ArrayLiteralExpression).elements.map((item) => passedValue(walk, item, inner));
      if (items.length > MAX_LITERAL_ITEMS) items.splice(MAX_LITERAL_ITEMS, Infinity, { kind: 'spread', value: null });
      return { kind: 'array', items };
    }
    case Kind.SpreadElement:
      return { kind: 'spread', value: expression(walk, (node as ts.SpreadElement).expression) };
    case Kind.ElementAccessExpression: {
      const { expression: object, argumentExpression: key } = node as ts.ElementAccessExpression;
      const index = { kind: 'index', object: expression(walk, object), key: expression(walk, key) } as const;
      noteVariable(walk, index.object, index.key, node);
      if (typeof index.key === 'string')
        walk.noteMention({ kind: 'member', object: index.object, name: index.key }, node);
      return index;
    }
    case Kind.ParenthesizedExpression:
    case Kind.AwaitExpression:
    case Kind.NonNullExpression:
    case Kind.SatisfiesExpression:
    case Kind.ExpressionWithTypeArguments:
      return expression(walk, (node as ts.ParenthesizedExpression).expression, naming);
    case Kind.AsExpression:
    case Kind.TypeAssertionExpression: {
      const value = expression(walk, (node as ts.AsExpression).expression, naming);
      const type = typeExpr(walk, (node as ts.AsExpression).type);
      return type === null ? value : { kind: 'typed', value, type };
    }
    case Kind.BinaryExpression:
      return binary(walk, node as ts.BinaryExpression, naming);
    case Kind.ConditionalExpression: {
      const { condition, whenTrue, whenFalse } = node as ts.ConditionalExpression;
      const test = expression(walk, condition);
      const inner = naming && { target: naming.target };
      const yes = walk.when(test, () => passedValue(walk, whenTrue, inner));
      const no = walk.when(opposite(test), () => passedValue(walk, whenFalse, inner));
      return yes === null && no === null ? null : { kind: 'conditional', test, yes, no };
    }
    case Kind.PrefixUnaryExpression:
    case Kind.PostfixUnaryExpression:
      return unary(walk, node as ts.PrefixUnaryExpression);
    case Kind.TaggedTemplateExpression:
      return taggedTemplate(walk, node as ts.TaggedTemplateExpression);
    case Kind.JsxElement:
    case Kind.JsxSelfClosingElement:
      return jsxElement(walk, node as ts.JsxElement);
    case Kind.JsxText:
      return null;
    case Kind.MetaProperty:
      return { kind: 'global', name: 'import.meta' };
    default:
      ts.forEachChild(node, (child) => void expression(walk, child as ts.Expression));
      return null;
  }
}

/** An expression whose value is handed on, so that a function named by it counts as referenced. */
export function passedValue(walk: Walk, node: ts.Expression, naming?: Naming): Expr {
  const value = expression(walk, node, naming);
  noteReference(walk, value, node);
  return value;
}

function unary(walk: Walk, node: ts.PrefixUnaryExpression): Expr {
  const value = expression(walk, node.operand);
  if (node.operator === Kind.ExclamationToken) return opposite(value);
  if (node.operator === Kind.TildeToken && isSearch(walk, value)) return wasFound(value);
  const isNumber = typeof value === 'object' && value?.kind === 'constant' && typeof value.value === 'number';
  if (isNumber && node.operator === Kind.MinusToken) return { kind: 'constant', value: -Number(value.value) };
  const changes = node.operator === Kind.PlusPlusToken || node.operator === Kind.MinusMinusToken;
  const declared = changes && ts.isIdentifier(node.operand) ? walk.names.declared(textOf(node.operand)) : undefined;
  if (declared !== undefined) walk.names.assign(declared, null);
  return null;
}

/** Svelte's `$count` is the value of the store `count`. */
function noteStore(walk: Walk, name: Expr, node: ts.Node): void {
  if (typeof name !== 'object' || name?.kind !== 'global' || !name.name.startsWith('$')) return;
  const store = walk.names.declared(name.name.slice(1));
  if (store !== undefined) walk.noteUse(store, node);
}

function binary(walk: Walk, node: ts.BinaryExpression, naming: Naming | undefined): Expr {
  const operator = node.operatorToken.kind;
  if (operator >= Kind.FirstAssignment && operator <= Kind.LastAssignment) return assignment(walk, node);
  const inner = naming && { target: naming.target };
  const tested = memberTestedForAbsence(node);
  const left = expression(walk, tested ?? node.left, inner);
  const written: Expr = tested ? { kind: 'constant', value: null } : expression(walk, node.right, inner);
  // In `process.env.SECRET || 'value'` the left side names the value.
  const name = typeof left === 'object' && left?.kind === 'member' ? left.name : undefined;
  const right = name !== undefined && typeof written === 'string' && looksSecret(written, name) ? null : written;
  switch (operator) {
    case Kind.PlusToken:
      return { kind: 'template', parts: [left, right] };
    case Kind.BarBarToken:
      return { kind: 'binary', operator: '||', left, right };
    case Kind.QuestionQuestionToken:
      return { kind: 'binary', operator: '??', left, right };
    case Kind.AmpersandAmpersandToken:
      return { kind: 'binary', operator: '&&', left, right };
    case Kind.EqualsEqualsToken:
    case Kind.EqualsEqualsEqualsToken:
      return walk.comparison('==', left, right);
    case Kind.ExclamationEqualsToken:
    case Kind.ExclamationEqualsEqualsToken:
      return walk.comparison('!=', left, right);
    case Kind.GreaterThanToken:
    case Kind.GreaterThanEqualsToken:
    case Kind.LessThanToken:
      return orderTest(walk, operator, left, right);
    case Kind.CommaToken:
      return right;
    case Kind.InKeyword:
      noteVariable(walk, right, left, node);
      return null;
    default:
      return null;
  }
}

/** `typeof a.b === 'undefined'` reads as `a.b === undefined`. Of a bare name, it asks which runtime this is. */
function memberTestedForAbsence({ left, right }: ts.BinaryExpression): ts.Expression | undefined {
  if (left.kind !== Kind.TypeOfExpression || right.kind !== Kind.StringLiteral) return undefined;
  const { expression: operand } = left as ts.TypeOfExpression;
  const asksForAbsence = (right as ts.StringLiteral).text === 'undefined';
  return asksForAbsence && operand.kind === Kind.PropertyAccessExpression ? operand : undefined;
}
