import type { Expr } from '../../model/code-facts';
import type { LineRange } from '../../model/graph';
import { noteMethodArm } from '../method-arms';
import { noteIfSwallowed } from '../swallowing';
import { classExpr } from './classes';
import { keysExpr } from './calls';
import { ts } from './compiler';
import { enumDeclaration, functionDeclaration, namespaceDeclaration, typeAlias, variables } from './declarations';
import { returnValue } from './functions';
import { exportAssignment, exportDeclaration, importDeclaration, importEquals } from './modules';
import { bindPattern, declaredNames } from './patterns';
import { hasModifier, nameOf, textOf, unwrap } from './syntax';
import { noteUnheeded } from './unheeded';
import { type Exporter, opposite, type Walk } from './walk';

const Kind = ts.SyntaxKind;

/**
 * Walks the statements of one block. `exporter` takes what a module or namespace exports, and `after` is called
 * with each statement once it is walked.
 */
export function statements(
  walk: Walk,
  nodes: readonly ts.Statement[],
  exporter?: Exporter,
  after?: (node: ts.Statement) => void,
): void {
  for (const node of nodes) for (const name of namesOf(node)) walk.names.declare(name);
  let overloads: ts.Node[] = [];
  const outerConditions = walk.conditions.length;
  nodes.forEach((node, position) => {
    let value: Expr | undefined;
    const firstCall = walk.code.calls.length;
    if (ts.isFunctionDeclaration(node)) {
      const next = nodes[position + 1];
      if (!node.body && next && ts.isFunctionDeclaration(next) && nameOf(next.name) === nameOf(node.name)) {
        overloads.push(node);
        return;
      }
      value = functionDeclaration(walk, node, overloads);
      overloads = [];
    } else if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node)) value = classDeclaration(walk, node);
    else if (isBareReturn(nodes[position + 1]) && callsNext(node)) returnValue(walk, node.expression);
    else if (skipsRestOfRound(node)) walk.conditions.push(opposite(ifStatement(walk, node)));
    else if (!(isBareReturn(node) && callsNext(nodes[position - 1]))) statement(walk, node);
    if (walk.code.calls.length > firstCall) noteUnheeded(walk, node, nodes[position + 1], firstCall);

    if (exporter && hasModifier(node, Kind.ExportKeyword)) {
      const space = ts.isInterfaceDeclaration(node) ? 'type:' : '';
      if (hasModifier(node, Kind.DefaultKeyword)) exporter(`${space}default`, value ?? null);
      else for (const name of namesOf(node)) exporter(name, walk.names.declare(name));
    }
    after?.(node);
  });
  walk.conditions.length = outerConditions;
}

/** `if (test) continue;`, after which the rest of the block only runs where the test fails. */
function skipsRestOfRound(node: ts.Statement): node is ts.IfStatement {
  return node.kind === Kind.IfStatement && endingOf((node as ts.IfStatement).thenStatement) === Kind.ContinueStatement;
}

function isBareReturn(node: ts.Statement | undefined): boolean {
  return node !== undefined && ts.isReturnStatement(node) && !node.expression;
}

/** Middleware's `next(); return;` reads as `return next()`, so that the condition under which it passes is kept. */
function callsNext(node: ts.Statement | undefined): node is ts.ExpressionStatement {
  const call = node && ts.isExpressionStatement(node) ? unwrap(node.expression) : undefined;
  return call !== undefined && ts.isCallExpression(call) && nameOf(call.expression) === 'next';
}

/** The names that a statement declares in its block, which are visible above it too. */
function namesOf(node: ts.Statement): string[] {
  switch (node.kind) {
    case Kind.VariableStatement: {
      const names: string[] = [];
      for (const { name } of (node as ts.VariableStatement).declarationList.declarations) {
        for (const declared of declaredNames(name)) names.push(textOf(declared));
      }
      return names;
    }
    case Kind.FunctionDeclaration:
    case Kind.ClassDeclaration:
    case Kind.ModuleDeclaration:
    case Kind.ImportEqualsDeclaration: {
      const { name } = node as ts.FunctionDeclaration;
      return name?.kind === Kind.Identifier ? [textOf(name)] : [];
    }
    case Kind.EnumDeclaration: {
      const name = textOf((node as ts.EnumDeclaration).name);
      return [name, `type:${name}`];
    }
    case Kind.InterfaceDeclaration:
    case Kind.TypeAliasDeclaration:
      return [`type:${textOf((node as ts.InterfaceDeclaration).name)}`];
    case Kind.ImportDeclaration: {
      const { name, namedBindings: named } = (node as ts.ImportDeclaration).importClause ?? {};
      const others = !named ? [] : ts.isNamespaceImport(named) ? [named] : named.elements;
      return [...(name ? [name] : []), ...others.map((it) => it.name)].map(textOf);
    }
    default:
      return [];
  }
}

function classDeclaration(walk: Walk, node: ts.ClassDeclaration | ts.InterfaceDeclaration): Expr {
  const index = walk.code.classes.length;
  const value = classExpr(walk, node, { fallbackName: 'default' });
  if (!node.name) return value;
  const name = (ts.isInterfaceDeclaration(node) ? 'type:' : '') + textOf(node.name);
  return walk.names.define(name, value, walk.code.classes[index]?.symbol);
}

function statement(walk: Walk, node: ts.Node): void {
  switch (node.kind) {
    case Kind.ExpressionStatement:
    case Kind.ThrowStatement:
      return void walk.expression((node as ts.ExpressionStatement).expression);
    case Kind.VariableStatement:
      return variables(walk, (node as ts.VariableStatement).declarationList, node as ts.VariableStatement);
    case Kind.VariableDeclarationList:
      return variables(walk, node as ts.VariableDeclarationList);
    case Kind.ReturnStatement:
      return returnValue(walk, (node as ts.ReturnStatement).expression);
    case Kind.Block:
      return walk.names.inBlock(() => statements(walk, (node as ts.Block).statements));
    case Kind.IfStatement:
      return void ifStatement(walk, node as ts.IfStatement);
    case Kind.ForOfStatement:
    case Kind.ForInStatement:
      return loop(walk, node as ts.ForOfStatement);
    case Kind.ForStatement:
    case Kind.WhileStatement:
    case Kind.DoStatement:
      return walk.names.inBlock(() => walk.branch(null, () => children(walk, node)));
    case Kind.SwitchStatement:
      return switchStatement(walk, node as ts.SwitchStatement);
    case Kind.CatchClause: {
      const { variableDeclaration: caught, block } = node as ts.CatchClause;
      return walk.names.inBlock(() => {
        if (caught) bindPattern(walk, caught.name, null);
        walk.branch(null, () => statement(walk, block));
      });
    }
    case Kind.TryStatement:
      return tryStatement(walk, node as ts.TryStatement);
    case Kind.LabeledStatement:
      return statement(walk, (node as ts.LabeledStatement).statement);
    case Kind.ImportDeclaration:
      return importDeclaration(walk, node as ts.ImportDeclaration);
    case Kind.ImportEqualsDeclaration:
      return importEquals(walk, node as ts.ImportEqualsDeclaration);
    case Kind.ExportDeclaration:
      return exportDeclaration(walk, node as ts.ExportDeclaration);
    case Kind.ExportAssignment:
      return exportAssignment(walk, node as ts.ExportAssignment);
    case Kind.TypeAliasDeclaration:
      return typeAlias(walk, node as ts.TypeAliasDeclaration);
    case Kind.EnumDeclaration:
      return enumDeclaration(walk, node as ts.EnumDeclaration);
    case Kind.ModuleDeclaration:
      return namespaceDeclaration(walk, node as ts.ModuleDeclaration);
    case Kind.FunctionDeclaration:
    case Kind.ClassDeclaration:
    case Kind.InterfaceDeclaration:
      return statements(walk, [node as ts.Statement]);
    default:
      if (ts.isExpression(node)) walk.expression(node);
      else children(walk, node);
  }
}

function tryStatement(walk: Walk, { tryBlock, catchClause, finallyBlock }: ts.TryStatement): void {
  const { code } = walk;
  const tried = code.calls.length;
  statement(walk, tryBlock);
  const start = code.calls.length;
  if (catchClause) statement(walk, catchClause);
  if (code.calls.length > start) (code.catches ??= []).push([tried, start, code.calls.length]);
  if (catchClause) noteIfSwallowed(code, walk.source.text.slice(catchClause.pos, catchClause.end), [tried, start]);
  if (finallyBlock) statement(walk, finallyBlock);
}

/** Gives the statement's test. */
function ifStatement(walk: Walk, { expression, thenStatement, elseStatement }: ts.IfStatement): Expr {
  const arm = (test: Expr, body: ts.Statement) => (): void => {
    const { calls, details } = walk.code;
    const start = calls.length;
    statement(walk, body);
    // Arms that share their only line cannot be told apart.
    if (!elseStatement || !isOnOneLine(walk, thenStatement, elseStatement)) noteArm(walk, test, body);
    details?.branches.push({
      scope: walk.scope,
      test,
      calls: [start, calls.length],
      line: walk.source.startLine(body),
      endLine: walk.source.endLine(body),
    });
  };
  const test = walk.expression(expression);
  walk.branch(test, arm(test, thenStatement), elseStatement && arm({ kind: 'not', value: test }, elseStatement));
  if (walk.conditions.length > 0 || !leavesFunction(thenStatement)) return test;
  const rest = (): LineRange => ({ first: walk.source.endLine(thenStatement) + 1 });
  noteMethodArm(walk.code, walk.scopeAt(walk.function), { kind: 'not', value: test }, rest);
  return test;
}

function noteArm(walk: Walk, test: Expr, arm: ts.Node): void {
  const lines = (): LineRange => ({ first: walk.source.startLine(arm), last: walk.source.endLine(arm) });
  noteMethodArm(walk.code, walk.scopeAt(walk.function), test, lines);
}

function isOnOneLine({ source }: Walk, first: ts.Node, last: ts.Node): boolean {
  return source.startLine(first) === source.endLine(last);
}

/** The kind of a statement, or of the last one in a block. */
function endingOf(node: ts.Statement | undefined): ts.SyntaxKind | undefined {
  return node?.kind === Kind.Block ? endingOf((node as ts.Block).statements.at(-1)) : node?.kind;
}

function leavesFunction(node: ts.Statement | undefined): boolean {
  const ending = endingOf(node);
  return ending === Kind.ReturnStatement || ending === Kind.ThrowStatement;
}

function children(walk: Walk, node: ts.Node): void {
  ts.forEachChild(node, (child) => statement(walk, child));
}

function loop(walk: Walk, node: ts.ForOfStatement | ts.ForInStatement): void {
  const collection = walk.expression(node.expression);
  const over = ts.isForOfStatement(node) ? collection : keysExpr(walk, collection, node.expression);
  const scope = walk.addScope(walk.source.startLine(node), { loop: over, parameters: [{ name: '' }] });
  walk.branch(null, () => {
    const outer = walk.scope;
    walk.scope = scope;
    walk.names.inBlock(() => {
      const item = ts.isVariableDeclarationList(node.initializer) ? node.initializer.declarations[0] : undefined;
      if (item) bindPattern(walk, item.name, { kind: 'parameter', scope, index: 0 });
      statement(walk, node.statement);
    });
    walk.scope = outer;
  });
}

/** A case with statements is taken to end the switch, and an empty one to fall through to the next. */
function switchStatement(walk: Walk, node: ts.SwitchStatement): void {
  const left = walk.expression(node.expression);
  const matches = (clause: ts.CaseOrDefaultClause): Expr =>
    ts.isCaseClause(clause) ? walk.comparison('==', left, walk.expression(clause.expression)) : null;
  const { clauses: all } = node.caseBlock;
  const isFallenInto = (clause: ts.CaseOrDefaultClause | undefined): boolean => {
    const before = clause && all[all.indexOf(clause) - 1];
    return before !== undefined && !endsCase(before.statements.at(-1));
  };
  const armOf = (clauses: ts.CaseOrDefaultClause[]) => (): Expr => {
    const test = clauses
      .map(matches)
      .reduce((first, right) => ({ kind: 'binary', operator: '||', left: first, right }));
    const clause = clauses.at(-1) as ts.CaseOrDefaultClause;
    if (!isFallenInto(clauses[0])) noteArm(walk, test, clause);
    return walk.arm(test, () => statements(walk, clause.statements));
  };
  const groups: ts.CaseOrDefaultClause[][] = [];
  for (const clause of all) {
    const last = groups.at(-1);
    if (last?.at(-1)?.statements.length === 0) last.push(clause);
    else groups.push([clause]);
  }
  const fallback = groups.at(-1)?.every(ts.isCaseClause) ? undefined : groups.pop();
  walk.names.inBlock(() => walk.names.branch(groups.map(armOf), () => fallback && armOf(fallback)()));
}

function endsCase(node: ts.Statement | undefined): boolean {
  return endingOf(node) === Kind.BreakStatement || leavesFunction(node);
}
