import type { CodeFacts } from '../model/code-facts';

/** Other calls that stand alone are too many to keep, and none of them is taken for a guard. */
const CHECK = /require|ensure|assert|check|verif|validat|guard|must|auth|permi|protect/i;

/** Notes the call that was walked last, which is a statement of its own with no `await`. */
export function noteUnawaited(code: CodeFacts, callee: string): void {
  if (CHECK.test(callee) && code.calls.length > 0) (code.unawaited ??= []).push(code.calls.length - 1);
}
