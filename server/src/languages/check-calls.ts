import type { CodeFacts, Expr, ScopeFact } from '../model/code-facts';

/** Other calls are too many to keep anything more of, and none of them is taken for a guard. */
const CHECK = /require|ensure|assert|check|verif|validat|guard|must|auth|permi|protect/i;
const REFUSAL = /(Error|Exception|Denied|Forbidden|404)$|^(abort|error|redirect|notFound|status|sendStatus)$/;

/** Notes the call that was walked last, which is a statement of its own with no `await`. */
export function noteUnawaited(code: CodeFacts, callee: string): void {
  if (CHECK.test(callee) && code.calls.length > 0) (code.unawaited ??= []).push(code.calls.length - 1);
}

/** Notes the conditions under which the call that was walked last is made in its function. */
export function noteConditions(code: CodeFacts, conditions: readonly Expr[], { returns }: ScopeFact): void {
  const index = code.calls.length - 1;
  const callee = conditions.length > 0 ? code.calls[index]?.callee : undefined;
  const name =
    typeof callee === 'number'
      ? code.bindings[callee]?.name
      : typeof callee === 'object' && callee && 'name' in callee
        ? callee.name
        : undefined;
  if (name === undefined || (!CHECK.test(name) && !REFUSAL.test(name))) return;
  const when = conditions.reduce((left, right): Expr => ({ kind: 'binary', operator: '&&', left, right }));
  (code.conditional ??= []).push([index, when, returns.length > 0]);
}
