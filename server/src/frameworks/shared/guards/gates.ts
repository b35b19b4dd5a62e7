import { type CallFact, type Expr, NEXT_STEP, WRAPPED_FUNCTION } from '../../../model/code-facts';
import { type Call, type CodeFile, type Evaluator, type FunctionValue, is } from '../../api';
import { scopesWithin } from '../functions';
import { writtenName } from '../routing/handlers';
import { truthForStrangers, turnsStrangersAway } from './strangers';

/** These throw for a token that is missing or forged. Only Python's `decode` checks the signature. */
const VERIFIES_TOKEN = /^(jsonwebtoken verify|hono verify|jose (jwtVerify|jwt\.decode)|jwt decode)$/;

/**
 * Whether middleware or a wrapper goes on to the handler only on paths that a stranger cannot take. What it answers
 * the others with then plays no part.
 */
export function letsNoStrangerPass(evaluator: Evaluator, { file, scope, closure }: FunctionValue): boolean {
  const calls = scopesWithin(file, scope).flatMap((it) => file.scope(it).calls);
  const passes = passesAmong(file, calls);
  if (passes.length === 0) return false;
  const checks = calls.filter(
    (at) =>
      /verify|decode/i.test(file.lastNameOf(file.code.calls[at]?.callee) ?? '') &&
      verifiesToken(evaluator.callAt(closure, at)),
  );
  const isBarred = (pass: number): boolean =>
    isOutOfReach(file, pass, scope) ||
    comesAfterRefusal(file, pass) ||
    checks.some((at) => throwsBefore(file, at, pass));
  return passes.every(isBarred);
}

/** The calls by which middleware or a wrapper lets a request go on. */
export function passesAmong(file: CodeFile, calls: readonly number[]): number[] {
  const toNext = calls.filter((at) => goesToNextStep(file, at));
  return toNext.length > 0 ? toNext : calls.filter((at) => runsWrapped(file, at));
}

function goesToNextStep(file: CodeFile, index: number): boolean {
  const { callee, args } = file.code.calls[index] as CallFact;
  const isNext = (expr: Expr): boolean => NEXT_STEP.test(file.lastNameOf(expr) ?? '');
  if (!isNext(callee))
    return file.lastNameOf(callee) !== 'catch' && args.some((it) => isParameter(file, it) && isNext(it));
  const isOwn = isParameter(file, callee) || writtenName({ file }, callee) === 'self.get_response';
  return isOwn && !reportsError(file, index);
}

/** `next(new Error())`, `next('route')`, or whatever was caught. */
function reportsError(file: CodeFile, index: number): boolean {
  const [given] = (file.code.calls[index] as CallFact).args;
  if (given === undefined || given === null) return false;
  if (typeof given === 'number') return file.triedBefore(index) !== undefined;
  if (typeof given === 'string' || given.kind === 'call') return true;
  return given.kind === 'object' && !given.properties.some(([key]) => key === 'ctx' || key === 'context');
}

/** Whether the function that a wrapper makes calls, or hands on, the function that the wrapper was given. */
function runsWrapped(file: CodeFile, index: number): boolean {
  const { callee, args, scope } = file.code.calls[index] as CallFact;
  return [callee, ...args].some((expr) => {
    const binding = typeof expr === 'number' ? file.code.bindings[expr] : undefined;
    return isParameter(file, expr) && binding?.scope !== scope && WRAPPED_FUNCTION.test(binding?.name ?? '');
  });
}

function isParameter(file: CodeFile, expr: Expr | undefined): boolean {
  const value = typeof expr === 'number' ? file.code.bindings[expr]?.value : undefined;
  // `({ ctx, next }) => ...`
  const whole = typeof value === 'object' && value?.kind === 'member' ? value.object : value;
  return typeof whole === 'object' && whole?.kind === 'parameter';
}

/** By its own condition, by a return before it, or by one in a function around its callback. */
function isOutOfReach(file: CodeFile, index: number, outermost: number): boolean {
  const { reach, scope } = file.code.calls[index] as CallFact;
  if (truthForStrangers(file, reach?.when) === false) return true;
  const around = scopesWithin(file, outermost).filter((it) => it !== scope && scopesWithin(file, it).includes(scope));
  const earlier = [
    ...file.scope(scope).returns.slice(0, reach?.returnsBefore ?? 0),
    ...around.flatMap((it) => file.scope(it).returns),
  ];
  return earlier.some(({ when }) => truthForStrangers(file, when) === true);
}

function comesAfterRefusal(file: CodeFile, index: number): boolean {
  const { calls, unheeded = [] } = file.code;
  const stops = (at: number): boolean => at < index && !unheeded.some(([start, end]) => start <= at && at < end);
  return turnsStrangersAway({ file, scope: (calls[index] as CallFact).scope }, stops);
}

function verifiesToken({ callee, facts }: Call): boolean {
  const hasCallback = facts.args.some((it) => typeof it === 'object' && it?.kind === 'function');
  return !hasCallback && is(callee, 'external') && VERIFIES_TOKEN.test(`${callee.package} ${callee.path}`);
}

/** Whether the call `check` is always made before `pass`, and nothing between them catches what it throws. */
function throwsBefore(file: CodeFile, check: number, pass: number): boolean {
  const { calls, catches = [], swallowed = [] } = file.code;
  if (check > pass || calls[check]?.scope !== calls[pass]?.scope) return false;
  const isCaught = [...catches, ...swallowed].some(([start, end]) => start <= check && check < end && pass >= end);
  return !isCaught && calls[check]?.reach?.when === undefined;
}
