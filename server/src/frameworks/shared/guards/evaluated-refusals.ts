import { type Expr, REFUSING_STATUS } from '../../../model/code-facts';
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
import { writtenName } from '../routing/handlers';
import { isOtherRefusal } from './guard-names';

export const STATUS_FIELDS = ['status', 'statusCode', 'status_code', 'code'];
const REFUSING_CONSTANT = /^(HTTP_40[13]_)?(UNAUTHORIZED|FORBIDDEN)$/;
const SETTING = /^(process\.env|os\.environ|env|config|settings|flags|features)\./i;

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
 * a setting alone decides them before anything is returned.
 */
export function callsForNobody(evaluator: Evaluator, target: FunctionValue): number[] {
  const { file, scope, closure } = target;
  const isRuledOut = (when: Expr, inScope = scope): boolean =>
    closure.args !== undefined &&
    truthOf(evaluator.evaluate(when, enter(target, undefined).frameOf(inScope))) === false;
  const { returns, calls } = file.scope(scope);
  const replies = returns
    .filter(({ when }, at) => when !== undefined && ((at === 0 && readsOnlySettings(file, when)) || isRuledOut(when)))
    .flatMap(({ value }) => callsChainedIn(file, value));
  const others = calls.filter((index) => {
    const { when, returnsBefore } = file.code.calls[index]?.reach ?? {};
    if (when === undefined) return false;
    const isError = /^[A-Z]|^abort$/.test(writtenName({ file }, { kind: 'call', index }) ?? '');
    return (isError && returnsBefore === 0 && readsOnlySettings(file, when)) || isRuledOut(when);
  });
  const innerScopes = closure.args ? scopesWithin(file, scope).slice(1) : [];
  const inCallbacks = innerScopes.flatMap((inner) =>
    file.scope(inner).calls.filter((index) => {
      const when = file.code.calls[index]?.reach?.when;
      return when !== undefined && isRuledOut(when, inner);
    }),
  );
  return [...replies, ...others, ...inCallbacks];
}

function readsOnlySettings(file: CodeFile, test: Expr): boolean {
  if (typeof test !== 'object' || test === null) return typeof test === 'string';
  if (test.kind === 'not') return readsOnlySettings(file, test.value);
  if (test.kind === 'binary') return [test.left, test.right].every((it) => readsOnlySettings(file, it));
  return test.kind === 'constant' || (test.kind === 'member' && SETTING.test(writtenName({ file }, test) ?? ''));
}

function callsChainedIn(file: CodeFile, expr: Expr | undefined): number[] {
  if (typeof expr !== 'object' || expr === null) return [];
  if (expr.kind === 'member') return callsChainedIn(file, expr.object);
  return expr.kind === 'call' ? [expr.index, ...callsChainedIn(file, file.code.calls[expr.index]?.callee)] : [];
}
