import { argumentsIn, type Binding, type CallFact, type Expr, REFUSING_STATUS } from '../../../model/code-facts';
import { isWithin, type LineRange } from '../../../model/graph';
import { type Call, type CodeFile, type Evaluator, type FunctionValue, is, type Value } from '../../api';
import { scopesWithin } from '../functions';
import { writtenName } from '../routing/handlers';
import { GIVES_SESSION } from './caller-values';
import { callsForNobody, makesRefusingError, returnsForAllAlike, STATUS_FIELDS } from './evaluated-refusals';
import { isOtherRefusal } from './guard-names';
import { givesOtherReason, namesOtherReason } from './other-reasons';
import { turnsStrangersAway } from './strangers';

/** Errors, status constants and helpers that stand for a refusal. */
const REFUSAL =
  /unauthori[sz]ed|unauthenticated|forbidden|(permission|access)_?denied|not_?(authenticated|authori[sz]ed|logged_?in)|no_?permission|auth(entication|ori[sz]ation)?_?(error|failed|failure|exception|required)|invalid_?(token|credentials)(error|exception)|redirect_?to_?(log|sign)_?in|^HTTP_40[13]/i;
/** What a plain error says where there is no status to give, as in a GraphQL resolver or a server action. */
const REFUSING_MESSAGE =
  /\b(must|need to|have to) be (logged|signed|authenticated|an? (\w+ )?(admin|owner))|^you must be an? \w+ (of|to)\b|\bonly \w+ your own\b|\bnot (logged in|signed in|authenticated|authori[sz]ed)|\b(do not|don't) have (the )?(\w+ )?(permission|access)|\bplease (log|sign) ?in\b|\bno (active |valid )?session\b|\b(access|permission) denied|\b(authentication|login|admin access) (is )?required|^(unauthori[sz]ed|forbidden)\b/i;
/** What a page with no error status says. It may well ask to sign in after a success, so that is not enough. */
const REFUSING_PAGE = /\bnot (authori[sz]ed|logged in)\b|\baccess denied\b|\b(log|sign) ?in to (view|access|see)\b/i;
const SENDS_TEXT = /^(send|text|end|\w*Response)$/;
const PERMISSION_CHECK =
  /^_?(check|assert|require|ensure|verify)\w*(permissions?|access|admin|owner|ownership|auth|role|write|read)$/i;
const CALLER = /^_?(current_?)?(user|viewer|actor|session)/i;
const MAY_CHECK =
  /require|ensure|assert|check|verif|decode|decrypt|guard|auth|session|user|permi|access|token|jwt|key/i;
const SIGN_IN_PAGE = /(^|[/.:])(log|sign)[-_]?in\b/i;
const MESSAGE_FIELD = /^(error|message|detail)$/;
const MAX_NESTING = 3;
const MAX_CALLS_OF_REPLY = 3;

function isRefusal(file: CodeFile, expr: Expr | undefined, depth = 0): boolean {
  if (typeof expr === 'string') return /^(unauthori[sz]ed|unauthenticated|forbidden)$/i.test(expr);
  if (typeof expr === 'object' && expr?.kind === 'constant') return REFUSING_STATUS.includes(expr.value as number);
  // `const status = error.status || 401`
  const local = typeof expr === 'number' ? file.code.bindings[expr] : undefined;
  const value = local && /status|code/i.test(local.name) ? local.value : expr;
  if (typeof value === 'object' && value?.kind === 'binary' && /^(\|\||\?\?)$/.test(value.operator))
    return depth < MAX_NESTING && isRefusal(file, value.right, depth + 1);
  if (typeof expr !== 'object' || expr?.kind !== 'object') return namesRefusal(lastName(file, expr));
  return (
    depth < MAX_NESTING &&
    expr.properties.some(
      ([key, value]) =>
        typeof key === 'string' &&
        (STATUS_FIELDS.includes(key)
          ? isRefusal(file, value, depth + 1)
          : MESSAGE_FIELD.test(key) && saysRefusal(value)),
    )
  );
}

/** Flask's `return body, 401` counts too. */
export function returnsRefusal(file: CodeFile, value: Expr): boolean {
  if (typeof value !== 'object' || value?.kind !== 'array') return isRefusal(file, value);
  const [body = null, status] = value.items;
  return typeof status !== 'string' && isRefusal(file, status) && !namesOtherReason(file, body);
}

export function namesRefusal(name: string): boolean {
  return REFUSAL.test(name);
}

export function isRefusingCall(file: CodeFile, call: CallFact): boolean {
  const { callee, args } = call;
  const given = argumentsIn(call);
  if (/redirect|^navigateTo$/i.test(writtenName({ file }, callee) ?? ''))
    return given.some((it) => leadsToSignIn(file, it, 0));
  if (makesError(file, callee) && given.some(saysRefusal)) return true;
  if (SENDS_TEXT.test(lastName(file, callee)) && typeof args[0] === 'string' && REFUSING_PAGE.test(args[0]))
    return true;
  return [callee, ...given].some((it) => isRefusal(file, it));
}

function makesError(file: CodeFile, callee: Expr): boolean {
  return /^(\w*Error|\w*Exception|error|fail|reject|invariant\w*|assert)$/.test(lastName(file, callee));
}

function refusesByValue(call: Call): boolean {
  return makesRefusingError(call) || isRefusingClass(call.callee);
}

/** An error whose constructor hands a refusal's status to its base. */
function isRefusingClass(value: Value): boolean {
  if (
    !is(value, 'class') ||
    value.facts.construct === undefined ||
    isOtherRefusal(value.facts.name.replace(/Error$/, ''))
  )
    return false;
  const { file } = value;
  const toBase = file.scope(value.facts.construct).calls.map((at) => file.code.calls[at] as CallFact);
  return toBase.some(
    (it) => (it.form === 'super' || lastName(file, it.callee) === '__init__') && isRefusingCall(file, it),
  );
}

/** Spares the evaluator the calls that make no error, by the case of their name. */
function mayMakeError(file: CodeFile, { callee }: CallFact): boolean {
  return /^[A-Z]|^abort$/.test(lastName(file, callee));
}

function saysRefusal(message: Expr): boolean {
  if (typeof message === 'string') return REFUSING_MESSAGE.test(message);
  return typeof message === 'object' && message?.kind === 'template' && message.parts.some(saysRefusal);
}

/** `checkProjectAccess(user, id)` with an error of any kind in it. */
function isPermissionCheck({ file, scope }: FunctionValue): boolean {
  const { named, owner, parameters, calls } = file.scope(scope);
  return (
    named === true &&
    PERMISSION_CHECK.test(owner.slice(owner.lastIndexOf('.') + 1)) &&
    parameters.some(({ name }) => CALLER.test(name)) &&
    calls.some((at) => makesError(file, (file.code.calls[at] as CallFact).callee))
  );
}

/** Whether a function's own text can answer 401 or 403, raise such an error, or send the caller to sign in. */
export function refusesItself(evaluator: Evaluator, target: FunctionValue, skips?: readonly LineRange[]): boolean {
  if (isPermissionCheck(target)) return true;
  const { file, scope } = target;
  const { calls, bindings, uses = [] } = file.code;
  const scopes = scopesWithin(file, scope);
  const counts = (at: number): boolean =>
    !file.code.unheeded?.some(([start, end]) => start <= at && at < end) &&
    !isWithin(skips, (calls[at] as CallFact).line);
  const refusesAt = (at: number): boolean => {
    const call = calls[at] as CallFact;
    return (
      counts(at) &&
      (isRefusingCall(file, call) ||
        (mayMakeError(file, call) && refusesByValue(evaluator.callAt(target.closure, at)))) &&
      !callsForNobody(evaluator, target).includes(at) &&
      !givesOtherReason(file, at) &&
      !onlyReports(file, at)
    );
  };
  const makesRefusal = (index: number): boolean => {
    const facts = file.scope(index);
    return (
      facts.calls.some(refusesAt) ||
      facts.returns.some(({ value }, at) => returnsRefusal(file, value) && !returnsForAllAlike(file, index, at))
    );
  };
  const setsStatus = ({ scope: own, members }: Binding): boolean =>
    members !== undefined &&
    scopes.includes(own) &&
    members.some(([name, value]) => STATUS_FIELDS.includes(name) && isRefusal(file, value));
  const { named, owner } = file.scope(scope);
  const raises = ([binding, user]: [number, string, number]): boolean =>
    `${user}.`.startsWith(`${owner}.`) && isRaisedAsRefusal(file, bindings[binding]);
  return (
    scopes.some(makesRefusal) ||
    turnsStrangersAway(target, counts) ||
    bindings.some(setsStatus) ||
    (named === true && uses.some(raises))
  );
}

/** Python raises a class without calling it, and an error or a reply may be made once at the top of the file. */
function isRaisedAsRefusal(file: CodeFile, { name = '', value }: Partial<Binding> = {}): boolean {
  const made = typeof value === 'object' && value?.kind === 'call' ? file.code.calls[value.index] : undefined;
  if (made)
    return (
      (makesError(file, made.callee) || /Response\b/.test(writtenName({ file }, made.callee) ?? '')) &&
      isRefusingCall(file, made)
    );
  return /^(PermissionDenied|NotAuthenticated|Unauthorized|Forbidden)$/.test(name);
}

/** Whether a call only turns into a reply what a wrapped handler threw: it is in a `catch` whose `try` checks nothing. */
function onlyReports(file: CodeFile, index: number): boolean {
  const { calls, bindings } = file.code;
  const [first, end] = file.triedBefore(index) ?? [0, 0];
  const tried = calls.slice(first, end);
  const runsParameter = ({ callee }: CallFact): boolean => {
    const value = typeof callee === 'number' ? bindings[callee]?.value : undefined;
    return typeof value === 'object' && value?.kind === 'parameter';
  };
  const mayCheck = ({ callee }: CallFact): boolean => MAY_CHECK.test(writtenName({ file }, callee) ?? '');
  return tried.some(runsParameter) && !tried.some(mayCheck);
}

function lastName(file: CodeFile, expr: Expr | undefined): string {
  const isCall = typeof expr === 'object' && expr?.kind === 'call';
  return (isCall ? undefined : writtenName({ file }, expr)?.split('.').at(-1)) ?? '';
}

function leadsToSignIn(file: CodeFile, expr: Expr | undefined, depth: number): boolean {
  if (typeof expr === 'string') return SIGN_IN_PAGE.test(expr);
  // `url.pathname = '/login'`
  const members = typeof expr === 'number' ? file.code.bindings[expr]?.members : undefined;
  if (members?.some(([, value]) => typeof value === 'string' && SIGN_IN_PAGE.test(value))) return true;
  if (depth > MAX_NESTING || expr === undefined || expr === null) return false;
  if (/^(LOGIN|SIGN_?IN|AUTH)_?(URL|PATH)$/i.test(lastName(file, expr))) return true;
  if (typeof expr === 'number') return leadsToSignIn(file, file.code.bindings[expr]?.value, depth + 1);
  if (expr.kind === 'conditional') return [expr.yes, expr.no].some((it) => leadsToSignIn(file, it, depth + 1));
  const parts =
    expr.kind === 'template' ? expr.parts : expr.kind === 'call' ? (file.code.calls[expr.index]?.args ?? []) : [];
  return parts.some((it) => leadsToSignIn(file, it, depth + 1));
}

/** Whether a function asks a sign-in library for the caller's session. */
export function readsSession({ file, scope }: FunctionValue): boolean {
  return file
    .scope(scope)
    .calls.some((index) => GIVES_SESSION.test(writtenName({ file }, { kind: 'call', index }) ?? ''));
}

/** Whether a function does nothing but make the reply that refuses, as `replies.signInFirst()` does. */
export function onlyWordsRefusal({ file, scope }: FunctionValue): boolean {
  const { returns, calls } = file.scope(scope);
  const isPlain = returns.length === 1 && returns[0]?.when === undefined && calls.length <= MAX_CALLS_OF_REPLY;
  return isPlain && calls.some((at) => isRefusingCall(file, file.code.calls[at] as CallFact));
}
