import type { CallFact, Expr } from '../../../model/code-facts';
import type { CodeFile, FunctionValue } from '../../api';
import { writtenName } from '../routing/handlers';
import { absentIn } from './lenient';

export const GIVES_SESSION = /(^|\.)(auth|getAuth|get(Server)?(Auth)?Session|(get)?[cC]urrentUser|auth\.getUser)$/;
const CALLER =
  /(^|\.)(((req|request|ctx|context|locals|state|session|g)\.(user(_?id)?|current_?user|auth|account))|current_user|locals\.session)$|^(req|request|ctx)\.isAuthenticated$/i;
/** What is asked of the caller to let them in. Other members, such as a finished profile, only steer them. */
const STANDING =
  /^(data|user|session|(user_?)?id|is_?(authenticated|logged_?in|admin|staff|superuser)|admin|has_perms?)$/i;
const SECRET = /(SECRET|KEY|TOKEN)$/;
const TURNS_AWAY = /redirect|notFound|rewrite|404|BadRequest|(Error|Exception)$|^(abort|error|fail)$/i;
const STATUS = /^(status|statusCode|status_code|sendStatus|code)$/;
const MAX_STEPS = 8;

/** Whether a call is run for the entry at hand, and ends it. */
type Counts = (call: number) => boolean;

/**
 * `if (!request.user) return redirect('/')`. Whatever it answers then, a caller who is not signed in, or who lacks a
 * standing or a key, gets no further. A page or an empty result for such a caller is no refusal.
 */
export function turnsStrangersAway({ file, scope }: FunctionValue, counts: Counts): boolean {
  const { returns, calls } = file.scope(scope);
  const refuses = (reply: Expr): boolean => isTurningAway(file, reply, counts, 0);
  const [first, second] = returns;
  const isForOthers = returns.length === 2 && second?.when === undefined && isCaller(file, first?.when, 0);
  return (
    (isForOthers && second !== undefined && refuses(second.value)) ||
    returns.some(({ value, when }) => holdsForStrangers(file, when) && refuses(value)) ||
    (file.code.conditional ?? []).some(
      ([index, when]) => calls.includes(index) && holdsForStrangers(file, when) && refuses({ kind: 'call', index }),
    )
  );
}

function holdsForStrangers(file: CodeFile, test: Expr | undefined): boolean {
  if (typeof test !== 'object' || test === null) return false;
  if (test.kind === 'member') return test.name === 'is_anonymous' && isCaller(file, test.object, 0);
  if (test.kind === 'binary' && test.operator === '!=') return comparesSecret(file, [test.left, test.right]);
  return absentIn(test).some((it) => isCaller(file, it, 0));
}

/** What came with the request is held against a setting. */
function comparesSecret(file: CodeFile, sides: Expr[]): boolean {
  const names = sides.map(
    (it) => writtenName({ file }, typeof it === 'object' && it?.kind === 'index' ? it.object : it) ?? '',
  );
  return names.some((it) => /\b(headers?|query|META)\b/.test(it)) && names.some((it) => SECRET.test(it));
}

function isCaller(file: CodeFile, expr: Expr | undefined, depth: number): boolean {
  if (depth > MAX_STEPS || expr === undefined || expr === null || typeof expr === 'string') return false;
  const name = writtenName({ file }, expr) ?? '';
  if (CALLER.test(name)) return true;
  if (typeof expr === 'number') return isCaller(file, file.code.bindings[expr]?.value, depth + 1);
  if (expr.kind === 'call')
    return GIVES_SESSION.test(name) || isCaller(file, file.code.calls[expr.index]?.callee, depth + 1);
  return expr.kind === 'member' && STANDING.test(expr.name) && isCaller(file, expr.object, depth + 1);
}

/** A redirect, an error, a status of 400 or more, a reply that reports a failure, or the page to sign in. */
function isTurningAway(file: CodeFile, reply: Expr | undefined, counts: Counts, depth: number): boolean {
  if (depth > MAX_STEPS || typeof reply !== 'object' || reply === null) return false;
  const inner = (it: Expr): boolean => isTurningAway(file, it, counts, depth + 1);
  if (reply.kind === 'member') return inner(reply.object);
  if (reply.kind === 'object') return reply.properties.some(([key, value]) => reportsFailure(key, value));
  if (reply.kind !== 'call') return false;
  const { callee, args, keywords = [] } = file.code.calls[reply.index] as CallFact;
  if (!counts(reply.index)) return false;
  const name = writtenName({ file }, callee)?.split('.').at(-1) ?? '';
  const showsSignIn = /render/.test(name) && args.some((it) => typeof it === 'string' && /(log|sign)-?_?in/i.test(it));
  return (
    TURNS_AWAY.test(name) ||
    showsSignIn ||
    [[name, args[0] ?? null] as const, ...keywords].some(([key, value]) => reportsFailure(key, value)) ||
    [callee, ...args].some(inner)
  );
}

function reportsFailure(key: Expr, value: Expr): boolean {
  if (typeof key !== 'string') return false;
  const given = typeof value === 'object' && value?.kind === 'constant' ? value.value : undefined;
  if (STATUS.test(key)) return typeof given === 'number' && given >= 400;
  return /^(ok|success)$/.test(key) ? given === false : key === 'error' && given === undefined;
}
