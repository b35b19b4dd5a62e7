import type { CallFact, Expr } from '../../../model/code-facts';
import {
  type Call,
  type CodeFile,
  enter,
  type FunctionValue,
  is,
  isUnsetVariable,
  type Tracer,
  truthOf,
} from '../../api';
import { writtenName } from '../routing/handlers';

const CREDENTIAL =
  /^_?(auth(orization)?(_?header)?|(access|bearer|api|auth|session|jwt)?_?(token|key)|cookie|session|(current_?)?user(_?id)?|credentials?|bearer|is_?authenticated)$/i;
/** What is asked of a credential's text. */
const TEXT_METHOD = /^(startsWith|startswith|toLowerCase|lower|trim|strip|length)$/;

/** Whether middleware that can refuse still lets a caller in who says nothing of who they are. */
export function letsStrangersIn(tracer: Tracer, middleware: FunctionValue): boolean {
  const { file, scope } = middleware;
  const passing = file.scope(scope).returns.filter(({ value }) => passesOn(file, value));
  return passing.some(({ when }) => {
    const absent = absentIn(when);
    if (absent.some((it) => namesCredential(file, it))) return true;
    // `if (!process.env.KEY) return next()` holds until that variable is set.
    return absent.some((it) => isUnsetVariable(tracer.evaluator.evaluate(it, enter(middleware, undefined))));
  });
}

/** Given a callback, Passport refuses nobody itself. This tells one that calls `next` and never asks for its user. */
export function goesOnWithoutUser({ args, evaluator }: Call): boolean {
  const callback = args.at(-1);
  if (!is(callback, 'function')) return false;
  const { file, scope } = callback;
  const { parameters, returns, calls } = file.scope(scope);
  const made = calls.map((index) => file.code.calls[index] as CallFact);
  const asksForUser = (test: Expr | undefined): boolean => {
    if (typeof test === 'number') return file.code.bindings[test]?.name === parameters[1]?.name;
    if (typeof test !== 'object' || test === null) return false;
    return test.kind === 'not'
      ? asksForUser(test.value)
      : test.kind === 'binary' && [test.left, test.right].some(asksForUser);
  };
  const conditions = [...returns.map(({ when }) => when), ...made.map(({ reach }) => reach?.when)].filter(asksForUser);
  const isRuledOut = (when: Expr = null): boolean =>
    truthOf(evaluator.evaluate(when, enter(callback, undefined))) === false;
  const goesOn = made.some(({ callee, args: given }) => file.lastNameOf(callee) === 'next' && given.length === 0);
  return goesOn && conditions.every(isRuledOut);
}

/** `next()`, or the `None` of a dependency or a hook. In JavaScript a bare return often follows the refusal. */
function passesOn(file: CodeFile, value: Expr): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (value.kind === 'constant') return value.value === null && file.semantics.passesByReturning === true;
  const isNext = value.kind === 'call' && writtenName({ file }, value) === 'next';
  return isNext && file.code.calls[value.index]?.args.length === 0;
}

/** What a condition holds for by its absence alone: `a` and `b` of `!a || b == null`. */
export function absentIn(condition: Expr | undefined): Expr[] {
  if (typeof condition !== 'object' || condition === null) return [];
  if (condition.kind === 'not') return [condition.value];
  if (condition.kind !== 'binary') return [];
  const { operator, left, right } = condition;
  if (operator === '||') return [left, right].flatMap(absentIn);
  const isNull = typeof right === 'object' && right?.kind === 'constant' && right.value === null;
  return operator === '==' && isNull ? [left] : [];
}

function namesCredential(file: CodeFile, expr: Expr | undefined): boolean {
  if (typeof expr === 'number') {
    const { name = '', value } = file.code.bindings[expr] ?? {};
    return (
      CREDENTIAL.test(name) || (typeof value === 'object' && value?.kind === 'member' && CREDENTIAL.test(value.name))
    );
  }
  if (typeof expr !== 'object' || expr === null) return false;
  if (expr.kind === 'call') return namesCredential(file, file.code.calls[expr.index]?.callee);
  if (expr.kind !== 'member') return false;
  return TEXT_METHOD.test(expr.name) ? namesCredential(file, expr.object) : CREDENTIAL.test(expr.name);
}
