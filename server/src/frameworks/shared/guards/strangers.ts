import type { CallFact, Expr } from '../../../model/code-facts';
import type { CodeFile, FunctionValue } from '../../api';
import { writtenName } from '../routing/handlers';
import { comparesSecret, isAboutOtherToken, isCaller } from './caller-values';

const TURNS_AWAY =
  /redirect|notFound|rewrite|404|BadRequest|(Error|Exception)$|^(abort|abortNavigation|error|fail|throw)$/i;
const STATUS = /^(status|statusCode|status_code|sendStatus|code)$/;
const COMPARES_KEYS = /^(compare_digest|constant_time_compare|timingSafeEqual)$/;
const MAX_STEPS = 8;

/** Whether a call is run for the entry at hand, and ends it. */
type Counts = (call: number) => boolean;

/**
 * `if (!request.user) return redirect('/')`. Whatever it answers then, a caller who is not signed in, or who lacks a
 * standing or a key, gets no further. A page or an empty result for such a caller is no refusal.
 */
export function turnsStrangersAway({ file, scope }: Pick<FunctionValue, 'file' | 'scope'>, counts: Counts): boolean {
  const { returns, calls } = file.scope(scope);
  const refuses = (reply: Expr): boolean => isTurningAway(file, reply, counts);
  const [first, second] = returns;
  const isForOthers =
    returns.length === 2 && second?.when === undefined && truthForStrangers(file, first?.when) === false;
  return (
    (isForOthers && second !== undefined && refuses(second.value)) ||
    returns.some(({ value, when }) => holdsForStrangers(file, when) && refuses(value)) ||
    calls.some(
      (index) => holdsForStrangers(file, file.code.calls[index]?.reach?.when) && refuses({ kind: 'call', index }),
    )
  );
}

function holdsForStrangers(file: CodeFile, test: Expr | undefined): boolean {
  return truthForStrangers(file, test) === true;
}

/** What a test gives for a caller who is not signed in and has no key. Undefined where that does not settle it. */
export function truthForStrangers(file: CodeFile, test: Expr | undefined, depth = 0): boolean | undefined {
  if (test === undefined || test === null || depth > MAX_STEPS) return undefined;
  if (isCaller(file, test)) return false;
  const truthOf = (part: Expr | undefined): boolean | undefined => truthForStrangers(file, part, depth + 1);
  if (typeof test === 'number') return truthOf(file.code.bindings[test]?.value);
  if (typeof test === 'string') return undefined;
  if (test.kind === 'not') return negated(truthOf(test.value));
  if (test.kind === 'member') return (test.name === 'is_anonymous' && isCaller(file, test.object)) || undefined;
  if (test.kind === 'call') return matchesCaller(file, test.index) ? false : undefined;
  if (test.kind === 'conditional') {
    // `token = None`, and a header's value where there is one.
    const isThere = truthOf(test.test);
    const taken = isThere === undefined ? undefined : isThere ? test.yes : test.no;
    return isNothing(taken) ? false : truthOf(taken);
  }
  if (test.kind !== 'binary') return undefined;
  const { operator, left, right } = test;
  if (operator === '==') return areEqualForStrangers(file, left, right);
  if (operator === '!=') return negated(areEqualForStrangers(file, left, right));
  const sides = [truthOf(left), truthOf(right)];
  const deciding = operator !== '&&';
  return sides.includes(deciding) ? deciding : sides.includes(undefined) ? undefined : !deciding;
}

function negated(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

function areEqualForStrangers(file: CodeFile, left: Expr, right: Expr): boolean | undefined {
  if (comparesSecret(file, [left, right])) return false;
  const other = isCaller(file, left) ? right : isCaller(file, right) ? left : undefined;
  return other === undefined ? undefined : isNothing(other);
}

function isNothing(value: Expr | undefined): boolean {
  return typeof value === 'object' && value?.kind === 'constant' && (value.value === null || value.value === false);
}

/** `allowed.includes(req.user.role)`, or a comparison that is made for keys. */
function matchesCaller(file: CodeFile, index: number): boolean {
  const { callee, args } = file.code.calls[index] as CallFact;
  const name = file.lastNameOf(callee) ?? '';
  if (COMPARES_KEYS.test(name)) return !isAboutOtherToken(file, args);
  return /^(includes|has)$/.test(name) && isCaller(file, args[0]);
}

/** A redirect, an error, a status of 400 or more, a reply that reports a failure, or the page to sign in. */
export function isTurningAway(
  file: CodeFile,
  reply: Expr | undefined,
  counts: Counts = () => true,
  depth = 0,
): boolean {
  if (depth > MAX_STEPS || typeof reply !== 'object' || reply === null) return false;
  const inner = (it: Expr): boolean => isTurningAway(file, it, counts, depth + 1);
  if (reply.kind === 'member') return inner(reply.object);
  // Flask's `return body, 400`
  if (reply.kind === 'array') return reportsFailure('status', reply.items[1] ?? null) || reply.items.some(inner);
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
  if (STATUS.test(key)) return typeof given === 'number' ? given >= 400 : value === 'error';
  return /^(ok|success)$/.test(key) ? given === false : key === 'error' && given === undefined;
}
