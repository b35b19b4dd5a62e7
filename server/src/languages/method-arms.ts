import type { CodeFacts, Expr, MethodArm, ScopeFact } from '../model/code-facts';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];
const REQUEST = /^_?(req|request|ctx|context|event)$/;
const CHANGES_CASE = /^(to(Upper|Lower)Case|upper|lower)$/;
/** What a form of WTForms answers only for a request that brings data. */
const SUBMITTED = /^(validate_on_submit|is_submitted)$/;
const MAX_DEPTH = 8;

type Lines = Omit<MethodArm, 'skippedBy'>;

/** Notes lines that only run where `test` holds, if that rules out some of a request's methods. */
export function noteMethodArm(code: CodeFacts, scope: ScopeFact, test: Expr, lines: () => Lines): void {
  if (!asksForMethod(code, test, 0)) return;
  const skippedBy = METHODS.filter((method) => outcomeOf(code, test, method) === false);
  if (skippedBy.length > 0) (scope.methodArms ??= []).push({ ...lines(), skippedBy });
}

/** The methods that have a branch to themselves. */
export function methodsSingledOut(arms: readonly MethodArm[]): string[] {
  const served = arms.map(({ skippedBy }) => METHODS.filter((it) => !skippedBy.includes(it)));
  return served.filter(({ length }) => length === 1).flat();
}

/** A quick look, since nearly every test is about something else. */
function asksForMethod(code: CodeFacts, test: Expr, depth: number): boolean {
  if (typeof test !== 'object' || test === null || depth > MAX_DEPTH) return false;
  if (test.kind === 'not') return asksForMethod(code, test.value, depth + 1);
  if (test.kind === 'binary' && (test.operator === '&&' || test.operator === '||'))
    return asksForMethod(code, test.left, depth + 1) || asksForMethod(code, test.right, depth + 1);
  return outcomeOf(code, test, 'GET') !== undefined;
}

/** Undefined where the method does not settle it. */
function outcomeOf(code: CodeFacts, test: Expr, method: string): boolean | undefined {
  if (typeof test !== 'object' || test === null) return undefined;
  if (test.kind === 'call') return outcomeOfCall(code, test.index, method);
  if (test.kind === 'not') {
    const inner = outcomeOf(code, test.value, method);
    return inner === undefined ? undefined : !inner;
  }
  if (test.kind !== 'binary' || test.operator === '??') return undefined;
  const { operator, left, right } = test;
  if (operator === '==' || operator === '!=') {
    const [subject, word] = typeof left === 'string' ? [right, left] : [left, right];
    if (typeof word !== 'string' || !isRequestMethod(code, subject, 0)) return undefined;
    return (word.toUpperCase() === method) === (operator === '==');
  }
  const deciding = operator === '||';
  const sides = [left, right].map((side) => outcomeOf(code, side, method));
  if (sides.includes(deciding)) return deciding;
  return sides.includes(undefined) ? undefined : !deciding;
}

function outcomeOfCall(code: CodeFacts, index: number, method: string): boolean | undefined {
  const { callee, args = [] } = code.calls[index] ?? {};
  if (typeof callee !== 'object' || callee?.kind !== 'member') return undefined;
  if (SUBMITTED.test(callee.name)) return method === 'GET' || method === 'HEAD' ? false : undefined;
  const list = callee.name === 'includes' ? callee.object : null;
  if (typeof list !== 'object' || list?.kind !== 'array' || !isRequestMethod(code, args[0], 0)) return undefined;
  return list.items.every((item) => typeof item === 'string') ? list.items.includes(method) : undefined;
}

function isRequestMethod(code: CodeFacts, expr: Expr | undefined, depth: number): boolean {
  if (depth > MAX_DEPTH) return false;
  if (typeof expr === 'number') return isRequestMethod(code, code.bindings[expr]?.value, depth + 1);
  if (typeof expr !== 'object' || expr === null) return false;
  if (expr.kind === 'call') return isRequestMethod(code, code.calls[expr.index]?.callee, depth + 1);
  if (expr.kind !== 'member') return false;
  if (CHANGES_CASE.test(expr.name)) return isRequestMethod(code, expr.object, depth + 1);
  return expr.name === 'method' && isRequest(code, expr.object);
}

function isRequest(code: CodeFacts, expr: Expr): boolean {
  if (typeof expr === 'number') return REQUEST.test(code.bindings[expr]?.name ?? '');
  return typeof expr === 'object' && expr?.kind === 'member' && REQUEST.test(expr.name);
}
