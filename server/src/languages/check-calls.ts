import {
  type CodeFacts,
  type Expr,
  lastNameIn,
  NEXT_STEP,
  type ScopeFact,
  WRAPPED_FUNCTION,
} from '../model/code-facts';

/** Other calls are too many to keep anything more of, and none of them is taken for a guard. */
const CHECK = /require|ensure|assert|check|verif|validat|guard|must|auth|permi|protect/i;
const MAY_REFUSE =
  /(Error|Exception|Denied|Forbidden|404)$|^(abort|error|redirect|notFound|status|sendStatus|code|throw|decode)$/;

/** Notes the call that was walked last, which is a statement of its own with no `await`. */
export function noteUnawaited(code: CodeFacts, callee: string): void {
  if (CHECK.test(callee) && code.calls.length > 0) (code.unawaited ??= []).push(code.calls.length - 1);
}

/** Notes the conditions under which the call that was walked last is made in its function. */
export function noteConditions(code: CodeFacts, conditions: readonly Expr[], { returns }: ScopeFact): void {
  const index = code.calls.length - 1;
  const call = code.calls[index];
  if (!call || (conditions.length === 0 && returns.length === 0)) return;
  const name = lastNameIn(code, call.callee);
  const when = conditions.length > 0 ? conditions.reduce(both) : undefined;
  const given = call.args.flatMap((it) => (typeof it === 'number' ? lastNameIn(code, it) : []));
  if ([name, ...given].some((it) => NEXT_STEP.test(it) || WRAPPED_FUNCTION.test(it)))
    call.reach = { when, returnsBefore: returns.length };
  if (when !== undefined && (CHECK.test(name) || MAY_REFUSE.test(name)))
    (code.conditional ??= []).push([index, when, returns.length > 0]);
}

function both(left: Expr, right: Expr): Expr {
  return { kind: 'binary', operator: '&&', left, right };
}
