import { type CallFact, type Expr, REFUSING_STATUS } from '../../../model/code-facts';
import {
  type Call,
  type CodeFile,
  enter,
  type Evaluator,
  type FunctionValue,
  is,
  known,
  layersOf,
  truthOf,
  type Value,
} from '../../api';
import { scopesWithin } from '../functions';
import { isOtherRefusal } from './guard-names';
import { isDecidedBySettings } from './settings';

export const STATUS_FIELDS = ['status', 'statusCode', 'status_code', 'code'];
const REFUSING_CONSTANT = /^(HTTP_40[13]_)?(UNAUTHORIZED|FORBIDDEN)$/;
const MAKES_REPLY = /^[A-Z]|^(abort|error|status|sendStatus|code|throw)$/;

/** An error that its class or a constant gives a refusing status: `new NotMember()`, `new ApiError(errors.signIn)`. */
export function makesRefusingError(call: Call): boolean {
  const { evaluator, callee, name = '' } = call;
  const isNamedError = /(Error|Exception)$|^abort$/.test(name);
  if ((!isNamedError && !is(callee, 'class')) || isOtherRefusal(name.replace(/Error$/, ''))) return false;
  const error = is(callee, 'class') ? call.result : undefined;
  const toBases = is(error, 'instance') ? Array.from(layersOf(evaluator, error), ({ frame }) => frame.args) : [call];
  const given = toBases.flatMap((args) => [args?.at(0), args?.at(1), args?.keywords]);
  return [error, ...given].some((it) => hasRefusingStatus(evaluator, it));
}

function hasRefusingStatus(evaluator: Evaluator, value: Value | undefined): boolean {
  const holds = is(value, 'object') || is(value, 'instance');
  const statuses = holds ? STATUS_FIELDS.map((name) => known(evaluator.member(value, name))) : [value];
  return statuses.some((it) =>
    is(it, 'external') ? REFUSING_CONSTANT.test(it.name ?? '') : REFUSING_STATUS.includes(it as number),
  );
}

/**
 * The checks and refusals that do not depend on who is asking: the arguments of the function's factory rule them out, or
 * settings alone decide them.
 */
export function callsForNobody(evaluator: Evaluator, target: FunctionValue): number[] {
  const { file, scope, closure } = target;
  const isRuledOut = (when: Expr, inScope = scope): boolean =>
    closure.args !== undefined &&
    truthOf(evaluator.evaluate(when, enter(target, undefined).frameOf(inScope))) === false;
  const { returns } = file.scope(scope);
  const replies = returns
    .filter(({ when }) => when !== undefined && isRuledOut(when))
    .flatMap(({ value }) => callsChainedIn(file, value));
  const others = scopesWithin(file, scope).flatMap((inner) =>
    file.scope(inner).calls.filter((index) => {
      const when = file.code.calls[index]?.reach?.when;
      return when !== undefined && isRuledOut(when, inner);
    }),
  );
  return [...replies, ...others, ...scopesWithin(file, scope).flatMap((inner) => repliesToAllAlike(file, inner))];
}

/** A check that a setting switches on is none of these: it still asks who is calling. */
function repliesToAllAlike(file: CodeFile, scope: number): number[] {
  const { returns, calls } = file.scope(scope);
  const returned = returns.filter((_, at) => returnsForAllAlike(file, scope, at));
  const others = calls.filter((index) => {
    const { callee, reach } = file.code.calls[index] as CallFact;
    if (!reach || !MAKES_REPLY.test(file.lastNameOf(callee) ?? '')) return false;
    return !file.triedBefore(index) && isDecidedBySettings(file, scope, reach);
  });
  return [...returned.flatMap(({ value }) => callsChainedIn(file, value)), ...others];
}

/** Whether settings alone decide a function's return. In a `catch`, what was tried decides too. */
export function returnsForAllAlike(file: CodeFile, scope: number, at: number): boolean {
  const { returns, calls } = file.scope(scope);
  const { when, value = null } = returns[at] ?? {};
  if (!isDecidedBySettings(file, scope, { when, returnsBefore: at })) return false;
  const parts = typeof value === 'object' && value?.kind === 'array' ? value.items : [value];
  const made = parts.flatMap((it) => callsChainedIn(file, it));
  // Only calls show where a `catch` is, so a reply that makes none may be in any.
  const mayBeInCatch = file.code.catches?.some(([tried]) => calls.includes(tried));
  return made.length > 0 ? !made.some((index) => file.triedBefore(index)) : !mayBeInCatch;
}

function callsChainedIn(file: CodeFile, expr: Expr | undefined): number[] {
  if (typeof expr !== 'object' || expr === null) return [];
  if (expr.kind === 'member') return callsChainedIn(file, expr.object);
  return expr.kind === 'call' ? [expr.index, ...callsChainedIn(file, file.code.calls[expr.index]?.callee)] : [];
}
