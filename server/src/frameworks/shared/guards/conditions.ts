import {
  type Binding,
  type BranchFact,
  type CallFact,
  type CodeDetails,
  type Expr,
  NEXT_STEP,
} from '../../../model/code-facts';
import type { CodeFile } from '../../api';
import { writtenName } from '../routing/handlers';
import { passesAmong } from './gates';
import { isRefusingCall } from './refusals';
import { truthForStrangers } from './strangers';
import { wordingOf } from './wording';

/** One reason for which a caller is turned away. */
export interface Condition {
  /** The sorted names and literals that its test is made of. */
  words: string[];
  /** The test that holds for those who are refused. */
  wording: string;
  /** It is only what a guard returns, and no branch of that guard refuses. */
  isOnlyVerdict?: boolean;
  /** Whether it refuses where what it names is there, or is equal. Undefined for a test of several parts. */
  refusesIfSo?: boolean;
}

const MAX_DEPTH = 6;
/** Methods that let a caller in by returning true. */
const VERDICT_METHOD = /\.(canActivate|has_permission|has_object_permission|test_func)$/;
/** A refusal that is no call: a status that is set or returned, or an error that is raised by name. */
const REFUSES_IN_TEXT =
  /status(Code)?\s*[=:]\s*40[13]\b|, (40[13]|HTTPStatus\.(UNAUTHORIZED|FORBIDDEN))$|^\s*raise \w*(denied|credential|auth|forbid)\w*\s*$/im;

/** The conditions under which a symbol's code refuses. The names of variables play no part. */
export function conditionsOf(file: CodeFile, { branches }: CodeDetails, text: string, symbol: string): Condition[] {
  const { calls, scopes } = file.code;
  const isOwn = (scope: number): boolean => isOf(file, scope, symbol);
  const own = branches.filter(({ scope }) => isOwn(scope));
  const lines = text.split('\n');
  const returns = (branch: BranchFact): boolean =>
    lines.slice(branch.line - 1, branch.endLine).some((it) => /\breturn\b/.test(it));
  const passes = passesAmong(file, callsOf(file, symbol));
  const barsWay = (branch: BranchFact): boolean => {
    const [start, end] = branch.calls;
    const isEnd = passes.every((at) => at < start || (at >= end && (returns(branch) || isInOtherArm(at, branch, own))));
    return passes.length > 0 && isEnd && truthForStrangers(file, branch.test) !== undefined;
  };
  const refuses = (branch: BranchFact, at: number): boolean => {
    if (barsWay(branch)) return true;
    // An inner branch ends, and so is listed, before the one around it.
    const inner = own.slice(0, at).filter((it) => it.line >= branch.line && it.calls[0] >= branch.calls[0]);
    const [start, end] = branch.calls;
    const direct = calls
      .slice(start, end)
      .filter((_, offset) => !inner.some(({ calls: [from, to] }) => start + offset >= from && start + offset < to));
    const body = inner.length === 0 ? lines.slice(branch.line - 1, branch.endLine).join('\n') : '';
    return direct.some((call) => isRefusingCall(file, call)) || REFUSES_IN_TEXT.test(body);
  };
  const returned = scopes.flatMap(({ returns }, scope) => (isOwn(scope) ? returns : []));
  const tests = [
    ...own.filter(refuses).map(({ test }) => test),
    ...returned.flatMap(({ value }) => refusingTests(file, value)),
  ];
  const isOnlyVerdict = tests.length === 0;
  const passing = isOnlyVerdict ? [] : own.filter((branch, at) => !refuses(branch, at) && returns(branch));
  const givesVerdict =
    symbol.endsWith('Guard') || scopes.some(({ owner }, scope) => isOwn(scope) && VERDICT_METHOD.test(owner));
  const verdicts = givesVerdict ? returned.map(({ value }) => value).filter(isTest) : [];
  tests.push(...refusedAfter(file, passing, own), ...verdicts.map((value): Expr => ({ kind: 'not', value })));
  let unknown = 0;
  return tests
    .flatMap((test) => alternativesOf(file, test, true, 0))
    .map((it) => (it.words.length > 0 ? it : { words: [`test ${++unknown}`], wording: it.wording }))
    .map((it) => ({ ...it, isOnlyVerdict }));
}

/** Whether a symbol's code does nothing but let the request go on. */
export function onlyPassesOn(file: CodeFile, { branches }: CodeDetails, symbol: string): boolean {
  const calls = callsOf(file, symbol);
  const verdicts = file.code.scopes.flatMap(({ owner, named, returns }, scope) =>
    named && isOf(file, scope, symbol) && VERDICT_METHOD.test(owner) ? returns : [],
  );
  const isTrue = (value: Expr): boolean =>
    typeof value === 'object' && value?.kind === 'constant' && value.value === true;
  const mayThrow = (at: number): boolean =>
    !/^(get\w*|switchTo\w+)$/.test(file.lastNameOf(file.code.calls[at]?.callee) ?? '');
  if (verdicts.length > 0) return verdicts.every(({ value }) => isTrue(value)) && !calls.some(mayThrow);
  const hasBranch = branches.some(({ scope }) => isOf(file, scope, symbol));
  // A function that is handed `next` may keep it.
  const isHandedNext = (at: number): boolean =>
    file.code.calls[at]?.args.some((it) => NEXT_STEP.test(file.lastNameOf(it) ?? '')) ?? false;
  return !hasBranch && calls.length === 1 && passesAmong(file, calls).length === 1 && !calls.some(isHandedNext);
}

function isOf(file: CodeFile, scope: number, symbol: string): boolean {
  return `${file.scope(scope).owner}.`.startsWith(`${symbol}.`);
}

function callsOf(file: CodeFile, symbol: string): number[] {
  return file.code.scopes.flatMap(({ calls }, scope) => (isOf(file, scope, symbol) ? calls : []));
}

function isInOtherArm(call: number, { test }: BranchFact, all: BranchFact[]): boolean {
  const isOpposite = (other: Expr): boolean =>
    typeof other === 'object' && other?.kind === 'not' && other.value === test;
  return all.some((it) => isOpposite(it.test) && it.calls[0] <= call && call < it.calls[1]);
}

/** `if (isAdmin) return next(); refuse()`: it refuses where none of the branches that let a caller pass was taken. */
function refusedAfter(file: CodeFile, passing: BranchFact[], all: BranchFact[]): Expr[] {
  const { calls } = file.code;
  const isInBranch = (at: number): boolean => all.some(({ calls: [from, to] }) => at >= from && at < to);
  const refusal = passing
    .flatMap(({ scope }) => file.scope(scope).calls)
    .findLast((at) => !isInBranch(at) && isRefusingCall(file, calls[at] as CallFact));
  const { scope, line = 0 } = calls[refusal ?? -1] ?? {};
  const [first, ...others] = passing.filter((it) => it.scope === scope && it.line < line).map(({ test }) => test);
  if (first === undefined) return [];
  return [
    { kind: 'not', value: others.reduce((left, right) => ({ kind: 'binary', operator: '||', left, right }), first) },
  ];
}

function isTest(value: Expr): boolean {
  return typeof value === 'object' && value !== null && /^(binary|not|member|call)$/.test(value.kind);
}

/** `user ? next() : refuse()`. */
function refusingTests(file: CodeFile, expr: Expr): Expr[] {
  if (typeof expr !== 'object' || expr?.kind !== 'conditional') return [];
  const refuses = (it: Expr): boolean => {
    if (typeof it !== 'object' || it === null) return false;
    if (it.kind === 'member') return refuses(it.object);
    const call = it.kind === 'call' ? file.code.calls[it.index] : undefined;
    return call !== undefined && (isRefusingCall(file, call) || [call.callee, ...call.args].some(refuses));
  };
  if (refuses(expr.yes)) return [expr.test, ...refusingTests(file, expr.no)];
  return refuses(expr.no)
    ? [{ kind: 'not', value: expr.test }]
    : [expr.yes, expr.no].flatMap((it) => refusingTests(file, it));
}

/** `!a || !b` refuses for two reasons, and `!a && !b` for one. */
function alternativesOf(file: CodeFile, test: Expr, isTrue: boolean, depth: number): Condition[] {
  const local = typeof test === 'number' ? file.code.bindings[test] : undefined;
  const expr = local && local.scope !== 0 ? local.value : test;
  if (typeof expr === 'object' && expr !== null && depth < MAX_DEPTH) {
    if (expr.kind === 'not') return alternativesOf(file, expr.value, !isTrue, depth + 1);
    if (expr.kind === 'binary' && expr.operator === (isTrue ? '||' : '&&'))
      return [expr.left, expr.right].flatMap((side) => alternativesOf(file, side, isTrue, depth + 1));
  }
  const affirms = affirmsSomething(expr);
  return [
    {
      words: [...new Set(wordsIn(file, test, 0))].sort(),
      wording: wordingOf(file, isTrue ? test : { kind: 'not', value: test }),
      refusesIfSo: affirms === undefined ? undefined : affirms === isTrue,
    },
  ];
}

/** True of `user`, `user != null` and `role == 'admin'`, and false of their opposites. */
function affirmsSomething(test: Expr | undefined): boolean | undefined {
  if (typeof test !== 'object' || test === null) return typeof test === 'number' || undefined;
  if (test.kind !== 'binary') return /^(member|call|index|parameter|among)$/.test(test.kind) || undefined;
  if (test.operator !== '==' && test.operator !== '!=') return undefined;
  const constant = [test.right, test.left].find((it) => typeof it === 'object' && it?.kind === 'constant');
  if (constant === undefined) return test.left === null || test.right === null ? undefined : test.operator === '==';
  return typeof constant.value === 'number' ? undefined : (test.operator === '==') === Boolean(constant.value);
}

/** `permissions.deleteAccount`, where the file declares or imports `permissions`. */
function isOfConstant(file: CodeFile, expr: Expr): boolean {
  const holder = typeof expr === 'object' && expr?.kind === 'member' ? expr.object : undefined;
  return typeof holder === 'number' && file.code.bindings[holder]?.scope === 0;
}

function wordsIn(file: CodeFile, expr: Expr | undefined, depth: number): string[] {
  const inner = (it: Expr | undefined): string[] => wordsIn(file, it, depth + 1);
  if (expr === undefined || expr === null || depth > MAX_DEPTH) return [];
  if (typeof expr === 'string') return [expr];
  if (typeof expr === 'number') {
    const { scope, name, value } = file.code.bindings[expr] as Binding;
    return scope === 0 ? [name] : inner(value);
  }
  switch (expr.kind) {
    case 'global':
      return [expr.name];
    case 'member':
      return [...inner(expr.object), expr.name];
    case 'index':
      return [expr.object, expr.key].flatMap(inner);
    case 'binary':
      return [expr.left, expr.right].flatMap(inner);
    case 'among':
      return [expr.item, expr.of].flatMap(inner);
    case 'not':
    case 'typed':
      return inner(expr.value);
    case 'array':
      return expr.items.flatMap(inner);
    case 'call': {
      const { callee, args } = file.code.calls[expr.index] as CallFact;
      const isLiteral = (it: Expr): boolean =>
        typeof it === 'string' || /(^|\.)[A-Z]\w*$/.test(writtenName({ file }, it) ?? '') || isOfConstant(file, it);
      return [callee, ...args.filter(isLiteral)].flatMap(inner);
    }
    default:
      return [];
  }
}
