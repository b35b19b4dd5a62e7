import { argumentsIn, type Expr, REQUEST_NAME } from '../../../model/code-facts';
import { isWithin, type LineRange } from '../../../model/graph';
import type { Guard } from '../../../model/surface';
import {
  type Call,
  type ClassValue,
  externalBases,
  type Frame,
  type FunctionValue,
  instanceOf,
  type InstanceValue,
  is,
  known,
  optionsOf,
  type Tracer,
  type Value,
} from '../../api';
import { callsIn } from '../functions';
import { writtenName } from '../routing/handlers';
import { calleeOf, type Mention } from '../rules/call-pattern';
import { projectRulesFor } from '../rules/rule-set';
import { flattened, isUntraced } from '../values';
import { describeGuard, withoutRepeats } from './describe';
import { callsForNobody } from './evaluated-refusals';
import { letsNoStrangerPass } from './gates';
import {
  isGuardingMiddlewareName,
  isGuardName,
  isLibraryGuard,
  isOtherRefusal,
  letsThrough,
  onlyReadsSession,
} from './guard-names';
import { onlyWordsRefusal, readsSession, refusesItself } from './refusals';

const MAX_DEPTH = 3;
const MAX_CALLS_READ = 60;
/** A handler's helper counts only under such a name. Any service may raise a refusal somewhere below it. */
const CHECK_NAME =
  /require|ensure|assert|check|verif|validat|guard|must|auth|session|user|permi|access|allow|^can[A-Z_]|protect|admin|owner|role|token|deny|^constructEvent/i;
/** Such a function mostly catches the refusals of what it calls, and goes on without a user. */
const LOADER_NAME =
  /^(load|create|attach|populate|set|inject|init|parse|extract|try|maybe)(Current)?_?(Session|User|Member|Context)|^(try|maybe)_|^(try|maybe)Get|or_?(none|null)$/i;
const LETS_ALL_IN =
  /^((skip|no|disable|optional)_?auth\w*|allow_?(anonymous|unauthenticated)|optional|(is_?)?public)$/i;
const DEMANDS_USER = /^(auth|required|require_?auth\w*|(auth|login|credentials)_?required)$/i;
/** What stands among a handler's guards for a refusal in its own body. */
export const OWN_CHECK = 'own check';

/** Whether middleware, a decorator or a dependency can turn a caller away for who they are. */
export function isGuard(tracer: Tracer, mention: Mention, depth = 0): boolean {
  const { value, expr, frame } = mention;
  const made =
    typeof expr === 'object' && expr?.kind === 'call' ? tracer.evaluator.callAt(frame, expr.index) : undefined;
  if ([mention, ...(made ? [calleeOf(made)] : [])].some((it) => isRuledGuard(tracer, it))) return true;
  const written = writtenName(frame, expr);
  if (isOtherRefusal(written) || (made && optsOut(made))) return false;
  const options = flattened(known(value));
  if (depth === 0 && options.every(isUntraced) && isGuardingMiddlewareName(written)) return true;
  if (options.every((it) => is(it, 'unknown'))) return isGuardName(written);
  return options.some((it) => {
    if (is(it, 'external')) return isLibraryGuard(it, written) || wrapsGuard(tracer, it.call, frame, depth);
    const code = is(it, 'instance') || is(it, 'class') ? checkingMethod(tracer, it) : it;
    if (is(code, 'function'))
      return canRefuse(tracer, code, depth) || (/^(require|ensure)/i.test(written ?? '') && isGuardName(written));
    return (
      (is(it, 'instance') || is(it, 'class')) &&
      externalBases(tracer.evaluator, it).some((base) => isLibraryGuard(base, undefined))
    );
  });
}

function isRuledGuard(tracer: Tracer, mention: Mention): boolean {
  return projectRulesFor(mention, tracer).some(({ guard }) => guard);
}

/** A library's helper that only types or composes what it is given: `createMiddleware(check)`. */
function wrapsGuard(tracer: Tracer, call: Call | undefined, frame: Frame, depth: number): boolean {
  const isHelper =
    call &&
    depth < MAX_DEPTH &&
    /middleware|handler|compose|every|some|^(auth|fp|except|unless)$/i.test(call.name ?? '');
  if (!isHelper) return false;
  const refuses = (value: Value): boolean =>
    (is(value, 'function') || is(value, 'external')) && isGuard(tracer, { value, expr: undefined, frame }, depth + 1);
  if (call.name === 'unless') return refuses(known(call.receiver ?? null)) || call.args.some(refuses);
  // Hono's `some` lets in whom any one of them does.
  return call.name === 'some' ? call.count > 0 && call.args.every(refuses) : call.args.some(refuses);
}

function checkingMethod({ evaluator }: Tracer, holder: InstanceValue | ClassValue): Value | undefined {
  const instance = holder.kind === 'class' ? instanceOf(holder) : holder;
  return ['__call__', 'use', 'dispatch', 'handle']
    .map((name) => evaluator.ownMember(instance, name))
    .find((it) => is(it, 'function'));
}

function canRefuse(tracer: Tracer, target: FunctionValue, depth: number): boolean {
  // An error handler takes four, and only reports a refusal that was made elsewhere.
  if (/^_?err(or)?$/.test(target.file.scope(target.scope).parameters[0]?.name ?? '')) return false;
  return tracer.remember(
    `refuses ${depth} ${target.file.key} ${target.scope} ${target.closure.caller?.file.key} ${target.closure.caller?.index}`,
    () => {
      if (refusesItself(tracer.evaluator, target) || letsNoStrangerPass(tracer.evaluator, target)) return true;
      const isLoader = LOADER_NAME.test(target.file.scope(target.scope).owner.split('.').at(-1) ?? '');
      const calls = depth < MAX_DEPTH && !isLoader ? callsIn(tracer, target).slice(0, MAX_CALLS_READ) : [];
      const dead = callsForNobody(tracer.evaluator, target);
      return calls.some(
        (call) =>
          !dead.includes(call.index) &&
          (CHECK_NAME.test(call.name ?? '') || depth === 0 || isRuledGuard(tracer, calleeOf(call))) &&
          callsGuard(tracer, call, depth + 1),
      );
    },
  );
}

/** With `isInHandler`, a refusal need not leave the function that makes the call. */
export function callsGuard(tracer: Tracer, call: Call, depth: number, isInHandler = false): boolean {
  // To make an object is not to run it, and `request.user.is_authenticated()` only asks.
  const onlyAsks = /^is/i.test(call.name ?? '') && !call.facts.args.some((it) => call.file.lastNameOf(it) === 'next');
  if (is(call.callee, 'class') || onlyAsks)
    return isRuledGuard(tracer, calleeOf(call)) || (!isSwallowed(call) && refusesWhenMade(tracer, call));
  const isCaught = isSwallowed(call) && !(isInHandler && skipsAllWork(call));
  const isLenient = is(call.callee, 'external') && is(call.result, 'external') && letsThrough(call.result);
  const stopsNobody = isLenient || optsOut(call) || onlyReadsSession(call) || isCaught || isLeftRunning(call);
  return !stopsNobody && isGuard(tracer, calleeOf(call), depth);
}

/** A permission class whose constructor is given the request, and raises for it. */
function refusesWhenMade({ evaluator }: Tracer, call: Call): boolean {
  const { callee, facts, file } = call;
  if (!is(callee, 'class') || !argumentsIn(facts).some((it) => file.lastNameOf(it) === 'request')) return false;
  const constructor = evaluator.ownMember(call.result, '__init__');
  return is(constructor, 'function') && refusesItself(evaluator, constructor);
}

/** The handler is done before an async check that nobody awaits. */
function isLeftRunning({ file, index, callee }: Call): boolean {
  const isAsync = is(callee, 'function') && callee.file.scope(callee.scope).isAsync;
  return Boolean(isAsync && file.code.unawaited?.includes(index));
}

function isSwallowed({ file, index }: Call): boolean {
  return file.code.swallowed?.some(([start, end]) => start <= index && index < end) ?? false;
}

/** A refusal that is swallowed still ends its function: that returns then, or has the rest of its work in the `try`. */
function skipsAllWork({ file, index, facts }: Call): boolean {
  const tried = file.code.swallowed?.findLast(([from, to]) => from <= index && index < to);
  const [start, end, thenReturns] = tried ?? [0, 0];
  const [, , endOfCatch = end] = file.code.catches?.find(([tried, first]) => tried === start && first === end) ?? [];
  const later = file.scope(facts.scope).calls.filter((at) => at > index);
  if (thenReturns && later.some((at) => at >= endOfCatch)) return true;
  return later.some((at) => at < end) && later.every((at) => at < endOfCatch);
}

/** `check(request, { skipAuth: true })`, or `auth({ required: false })`. */
function optsOut({ facts: { args, keywords = [] } }: Call): boolean {
  const options = args.flatMap((it) => (typeof it === 'object' && it?.kind === 'object' ? it.properties : []));
  return [...options, ...keywords].some(([key, value]) => {
    if (typeof key !== 'string' || typeof value !== 'object' || value?.kind !== 'constant') return false;
    return value.value === true ? LETS_ALL_IN.test(key) : value.value === false && DEMANDS_USER.test(key);
  });
}

/** A function of the project that is given the whole request may check it, whatever its name: `parseRequest(request)`. */
function isHandedRequest(call: Call): boolean {
  const { file, facts } = call;
  const isRequest = (argument: Expr): boolean =>
    typeof argument === 'number' && REQUEST_NAME.test(file.code.bindings[argument]?.name ?? '');
  return argumentsIn(facts).some(isRequest) && optionsOf(call.callee).some((it) => is(it, 'function'));
}

/** A helper that reads the session, words a refusal, or opens with a check by its very name: `await requireAuth()`. */
function looksLikeCheck({ callee }: Call): boolean {
  if (!is(callee, 'function')) return false;
  if (readsSession(callee) || onlyWordsRefusal(callee)) return true;
  const [first = -1] = callee.file.scope(callee.scope).calls;
  return isGuardName(writtenName(callee, callee.file.code.calls[first]?.callee));
}

/** The checks that a handler makes itself, outside the lines that it `skips`, by the names of the functions that it calls. */
export function guardsOfHandler(
  tracer: Tracer,
  handler: FunctionValue | undefined,
  skips?: readonly LineRange[],
  depth = 0,
): Guard[] {
  if (!handler || depth > MAX_DEPTH) return [];
  const calls = callsIn(tracer, handler)
    .filter(({ facts }) => !isWithin(skips, facts.line))
    .slice(0, MAX_CALLS_READ);
  const overridden = calls.flatMap((call) => overriddenBy(handler, call) ?? []);
  const inherited = overridden.flatMap((method) => guardsOfHandler(tracer, method, undefined, depth + 1));
  const own = calls
    .filter((call) => !overriddenBy(handler, call))
    .filter((call) =>
      CHECK_NAME.test(call.name ?? '') || isHandedRequest(call) || looksLikeCheck(call)
        ? callsGuard(tracer, call, 1, true)
        : isRuledGuard(tracer, calleeOf(call)),
    )
    .flatMap((call) => {
      const name = writtenName(call, call.facts.callee);
      return name === undefined ? [] : describeGuard(name, call.callee, call);
    });
  const views = calls.filter(isHandedRequest).flatMap(({ callee }) => optionsOf(callee));
  const delegated = views.flatMap((view) => decoratingGuards(tracer, view));
  const checks = withoutRepeats([...inherited, ...own, ...delegated]);
  if (!refusesItself(tracer.evaluator, handler, skips)) return checks;
  const inBody: Guard = { name: OWN_CHECK, code: [handler.file.idOf(handler.file.scope(handler.scope).owner)] };
  return checks.length === 0 ? [inBody] : [...checks, { ...inBody, isUnlisted: true }];
}

/** Those of a view that the handler hands its request to. */
function decoratingGuards(tracer: Tracer, view: Value): Guard[] {
  if (!is(view, 'function')) return [];
  const { file, scope, closure: frame } = view;
  return (file.scope(scope).decorators ?? []).flatMap((expr) => {
    const [name, value] = [writtenName(frame, expr), tracer.evaluator.evaluate(expr, frame)];
    return name !== undefined && isGuard(tracer, { value, expr, frame }) ? describeGuard(name, value) : [];
  });
}

/** The base class's version of `method`, if `call` hands over to it. */
function overriddenBy(method: FunctionValue, call: Call): FunctionValue | undefined {
  const { callee } = call.facts;
  if (typeof callee !== 'object' || callee?.kind !== 'member') return undefined;
  const isSuper = typeof callee.object === 'object' && callee.object?.kind === 'super';
  const isSameName = method.file.scope(method.scope).owner.endsWith(`.${callee.name}`);
  return isSuper && isSameName && is(call.callee, 'function') ? call.callee : undefined;
}
