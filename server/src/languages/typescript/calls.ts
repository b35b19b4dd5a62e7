import type { CallFact, Expr } from '../../model/code-facts';
import { noteConditions } from '../check-calls';
import { assignedExports } from './assignments';
import { ts } from './compiler';
import { noteBound } from './references';
import { handlerName, holderOfMethods, madeHandlerOf, type Naming, storedName } from './naming';
import { calleeName, nameOf, textOf } from './syntax';
import { templateExpr } from './templates';
import { typeExpr } from './types';
import type { Walk } from './walk';

const TEST_LOADER = /^(?:importActual|esmock|(?<requires>requireActual|proxyquire|rewire))$/;

type CallParts = Pick<CallFact, 'form' | 'callee' | 'args' | 'typeArgs'>;

function addCall(walk: Walk, name: ts.Node, { form, callee, args, typeArgs }: CallParts): Expr {
  const line = walk.source.endLine(name);
  const index =
    walk.code.calls.push({
      form,
      callee,
      args,
      typeArgs,
      scope: walk.scope,
      line,
      reach: undefined,
      owner: walk.ownerOverride(),
    }) - 1;
  walk.scopeAt(walk.scope).calls.push(index);
  noteConditions(walk.code, walk.conditions, walk.scopeAt(walk.function));
  args.forEach((argument, position) => {
    if (typeof argument === 'object' && argument?.kind === 'function') {
      walk.scopeAt(argument.scope).callback = { call: index, position };
    }
  });
  return { kind: 'call', index };
}

export function callExpr(walk: Walk, node: ts.CallExpression | ts.NewExpression, naming: Naming | undefined): Expr {
  const isCall = ts.isCallExpression(node);
  const linkage = isCall ? (importExpr(walk, node) ?? assignedExports(walk, node)) : undefined;
  if (linkage !== undefined) return linkage;
  if (!isCall) noteScriptUrl(walk, node);

  const isSuper = node.expression.kind === ts.SyntaxKind.SuperKeyword;
  const callee: Expr =
    node.expression.kind === ts.SyntaxKind.ImportKeyword
      ? { kind: 'global', name: 'import' }
      : walk.expression(node.expression, naming?.prefix === undefined ? undefined : { prefix: naming.prefix });
  const handler = handlerName(node, walk.source) ?? naming?.handler;
  const prefix = naming?.prefix ?? holderOfMethods(node);
  const inner = naming || (handler ?? prefix) !== undefined ? { body: naming?.body, prefix, handler } : undefined;
  const made = handler === undefined ? undefined : madeHandlerOf(node, walk.function === 0);
  const argumentExpr = (argument: ts.Expression): Expr => {
    if (argument !== made || handler === undefined) return walk.passedValue(argument, inner);
    const owner = walk.declareSymbol({ name: storedName(handler), kind: 'handler', node: made });
    return walk.ownedBy(owner, () => walk.passedValue(made));
  };
  const args = node.arguments?.map(argumentExpr) ?? [];
  const typeArgs = node.typeArguments?.map((type) => typeExpr(walk, type));
  if (isCall) notePush(walk, node, args);
  noteBound(walk, callee, node.expression, naming?.target);
  const form = isSuper ? 'super' : isCall ? undefined : 'new';
  return addCall(walk, node.expression, { form, callee, args, typeArgs });
}

/** `require('x')` and `import('x')`, and the loaders of test tools, which take their path from the file too. */
function importExpr(walk: Walk, node: ts.CallExpression): Expr | undefined {
  const isRequire = ts.isIdentifier(node.expression) && textOf(node.expression) === 'require';
  const first = node.arguments[0];
  if (!first || !ts.isStringLiteralLike(first)) return undefined;
  const loader = TEST_LOADER.exec(calleeName(node) ?? '');
  if (!isRequire && !loader && node.expression.kind !== ts.SyntaxKind.ImportKeyword) return undefined;
  const index = walk.addImport(first.text, walk.source.endLine(first));
  for (const stubs of loader ? node.arguments.slice(1) : []) walk.expression(stubs);
  return { kind: 'import', index, name: isRequire || loader?.groups?.requires ? '=' : undefined };
}

/** `new URL('./worker.ts', import.meta.url)` makes a bundler build that file. */
function noteScriptUrl(walk: Walk, { expression, arguments: args }: ts.NewExpression): void {
  const [path, base] = args ?? [];
  if (nameOf(expression) !== 'URL' || !path || !base || !ts.isStringLiteralLike(path)) return;
  const isBeside = ts.isPropertyAccessExpression(base) && ts.isMetaProperty(base.expression);
  if (isBeside && /^\..*\.[cm]?[jt]sx?$/.test(path.text)) walk.addImport(path.text, walk.source.endLine(path));
}

/** `list.push(x)` and `list.unshift(x)` give the list a new value. */
function notePush(walk: Walk, node: ts.CallExpression, args: Expr[]): void {
  const method = calleeName(node);
  if ((method !== 'push' && method !== 'unshift') || !ts.isPropertyAccessExpression(node.expression)) return;
  const list = node.expression.expression;
  const declared = ts.isIdentifier(list) ? walk.names.declared(textOf(list)) : undefined;
  // A router's `push` navigates.
  if (declared === undefined || /(?:router|history|navigation)$/i.test(walk.bindingAt(declared).name)) return;
  const before: Expr = { kind: 'spread', value: walk.names.current(declared) };
  const items = method === 'push' ? [before, ...args] : [...args, before];
  walk.names.assign(declared, { kind: 'array', items: walk.names.isOwnVariable(declared) ? items : args });
}

export function taggedTemplate(walk: Walk, node: ts.TaggedTemplateExpression): Expr {
  const callee = walk.expression(node.tag);
  return addCall(walk, node.tag, { form: 'tag', callee, args: [templateExpr(walk, node.template)] });
}

/** What `for … in` goes through, as if it were written `Object.keys(object)`. */
export function keysExpr(walk: Walk, object: Expr, node: ts.Node): Expr {
  const callee: Expr = { kind: 'member', object: { kind: 'global', name: 'Object' }, name: 'keys' };
  return addCall(walk, node, { callee, args: [object] });
}
