import {
  type CallFact,
  type CodeFacts,
  type Expr,
  lastNameIn,
  NEXT_STEP,
  REFUSING_STATUS,
  REQUEST_NAME,
  type ScopeFact,
  WRAPPED_FUNCTION,
} from '../model/code-facts';

/** Other calls are too many to keep anything more of, and none of them is taken for a guard. */
const CHECK = /require|ensure|assert|check|verif|validat|guard|must|auth|permi|protect/i;
const MAY_REFUSE =
  /(Error|Exception|Denied|Forbidden|404|Redirect|RedirectResponse)$|^(abort|error|redirect|notFound|status|sendStatus|code|throw|decode)$/;

/** Notes the call that was walked last, which is a statement of its own with no `await`. */
export function noteUnawaited(code: CodeFacts, callee: string): void {
  if (CHECK.test(callee) && code.calls.length > 0) (code.unawaited ??= []).push(code.calls.length - 1);
}

/** Notes the conditions under which the call that was walked last is made in its function. */
export function noteConditions(code: CodeFacts, conditions: readonly Expr[], { returns }: ScopeFact): void {
  const index = code.calls.length - 1;
  const call = code.calls[index];
  if (!call || (conditions.length === 0 && returns.length === 0)) return;
  if (!mayDecideOnRequest(code, call) && !appliesDecorator(code, call)) return;
  call.reach = { when: conditions.length > 0 ? conditions.reduce(both) : undefined, returnsBefore: returns.length };
}

function mayDecideOnRequest(code: CodeFacts, { callee, args, keywords, scope }: CallFact): boolean {
  const name = lastNameIn(code, callee);
  const passesOn = (it: string): boolean => NEXT_STEP.test(it) || WRAPPED_FUNCTION.test(it);
  if (passesOn(name) || CHECK.test(name) || MAY_REFUSE.test(name) || (name === 'use' && scope !== 0)) return true;
  const isTelling = (it: Expr): boolean =>
    typeof it === 'number'
      ? passesOn(lastNameIn(code, it)) || REQUEST_NAME.test(lastNameIn(code, it))
      : holdsRefusingStatus(it);
  return args.some(isTelling) || keywords?.some(([, value]) => holdsRefusingStatus(value)) === true;
}

/** `Column(options)(target, key)` */
function appliesDecorator(code: CodeFacts, { callee, args: [first] }: CallFact): boolean {
  const isCurried = typeof callee === 'object' && callee?.kind === 'call';
  return isCurried && typeof first === 'number' && /^(target|object|proto(type)?)$/.test(lastNameIn(code, first));
}

function holdsRefusingStatus(expr: Expr): boolean {
  if (typeof expr !== 'object' || expr === null) return false;
  if (expr.kind === 'object')
    return expr.properties.some(
      ([key, value]) => (key === 'status' || key === 'statusCode') && holdsRefusingStatus(value),
    );
  return expr.kind === 'constant' && REFUSING_STATUS.includes(expr.value as number);
}

function both(left: Expr, right: Expr): Expr {
  return { kind: 'binary', operator: '&&', left, right };
}
