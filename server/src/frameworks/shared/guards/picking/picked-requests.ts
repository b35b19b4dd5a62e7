import { type CallFact, type Expr, NEXT_STEP } from '../../../../model/code-facts';
import type { Guard, RequestTest } from '../../../../model/surface';
import {
  argumentList,
  type Call,
  enter,
  type Evaluator,
  type Frame,
  type FunctionValue,
  is,
  known,
  optionsOf,
  type Tracer,
  type Value,
} from '../../../api';
import { scopesWithin } from '../../functions';
import { addGuardGap } from '../../gaps';
import { makesRefusingError } from '../evaluated-refusals';
import { passesAmong } from '../gates';
import { isLibraryGuard } from '../guard-names';
import { callsGuard } from '../judge';
import { givesOtherReason } from '../other-reasons';
import { isRefusingCall, returnsRefusal } from '../refusals';
import { isTurningAway, truthForStrangers } from '../strangers';
import { methodTest } from './comparisons';
import { conjunctsOf, reachOf } from './conditions';
import { sparedByLibrary } from './library-exemptions';
import { isRequest, REQUEST } from './request-parts';
import { all, any, isSettled, mayBe, not } from './request-test';

const MAX_DEPTH = 3;

/** The guard, for only the requests that its middleware picks by path or by method. */
export function picking(tracer: Tracer, guard: Guard, middleware: Value | undefined): Guard {
  const value = known(middleware ?? null);
  return withPicks(tracer, guard, requestsPickedBy(tracer, value), value);
}

/** The guard with a test that may spare a request. One that is not wholly understood is also a gap, at `value`. */
export function withPicks(tracer: Tracer, guard: Guard, picks: RequestTest | undefined, value: Value): Guard {
  if (picks === undefined || !mayBe(picks, false)) return guard;
  if (!isSettled(picks)) {
    const code = is(value, 'function') ? value : undefined;
    addGuardGap(tracer, guard.name, code?.file, code?.file.scope(code.scope).line);
  }
  return { ...guard, picks };
}

/** The requests of a stranger that middleware can refuse. Undefined where no refusal is seen in it. */
export function requestsPickedBy(tracer: Tracer, value: Value, depth = 0): RequestTest | undefined {
  if (depth > MAX_DEPTH) return undefined;
  if (is(value, 'function')) return tracer.remember(value, () => refusedBy(tracer, value, depth));
  if (is(value, 'choice')) return anyPicked(value.options.map((it) => requestsPickedBy(tracer, it, depth + 1)));
  if (!is(value, 'external')) return undefined;
  const spared = sparedByLibrary(value);
  if (spared !== undefined) return not(spared);
  // `sequence(a, b)` and `defineMiddleware(a)` run what they are given.
  const parts = (value.call?.args ?? []).map(known).filter((it) => is(it, 'function') || is(it, 'external'));
  return (
    anyPicked(parts.map((it) => requestsPickedBy(tracer, it, depth + 1))) ??
    (isLibraryGuard(value, undefined) || undefined)
  );
}

function anyPicked(tests: (RequestTest | undefined)[]): RequestTest | undefined {
  const seen = tests.filter((it) => it !== undefined);
  return seen.length > 0 ? any(seen) : undefined;
}

function refusedBy(tracer: Tracer, middleware: FunctionValue, depth: number, caller?: Call): RequestTest | undefined {
  const { evaluator } = tracer;
  const { file, scope } = middleware;
  const frame = enter(middleware, caller ?? argumentList([REQUEST, REQUEST]), caller);
  const indexes = scopesWithin(file, scope).flatMap((it) => file.scope(it).calls);
  const byCalls = indexes.flatMap((index) => {
    const call = evaluator.callAt(frame, index);
    const refusedHere = refusedAt(tracer, call, depth);
    return refusedHere === undefined
      ? []
      : [all([reachOfCall(call, frame), thrownBefore(evaluator, index, frame), refusedHere])];
  });
  const byReturns = file.scope(scope).returns.flatMap(({ value, when }, at) => {
    if (!returnsRefusal(file, value)) return [];
    return [all([reachOf(evaluator, when, at, frame), thrownBefore(evaluator, callOf(value), frame)])];
  });
  const refusals = [...byCalls, ...byReturns];
  const refused = any(refusals);
  if (refused !== false) return refused;
  // It may set a status, and then simply not go on.
  const passes = passesAmong(file, indexes).map((it) => reachOfCall(evaluator.callAt(frame, it), frame));
  const stopped = not(any(passes));
  return passes.length === 0 || (stopped === false && refusals.length === 0) ? undefined : stopped;
}

/** Undefined for a call that refuses nobody. */
function refusedAt(tracer: Tracer, call: Call, depth: number): RequestTest | undefined {
  const { file, facts, index } = call;
  const isForStrangers = (it: Expr): boolean => truthForStrangers(file, it) === true;
  if (isRefusingCall(file, facts) || makesRefusingError(call)) return givesOtherReason(file, index) ? undefined : true;
  if (conjunctsOf(facts.reach?.when ?? null).some(isForStrangers) && isTurningAway(file, { kind: 'call', index }))
    return true;
  if (!callsGuard(tracer, call, 1)) return undefined;
  const callees = depth < MAX_DEPTH && call.args.some(isRequest) ? optionsOf(known(call.callee)) : [];
  const picked = anyPicked(
    callees.map((it) => (is(it, 'function') ? refusedBy(tracer, it, depth + 1, call) : undefined)),
  );
  // In a chain of middleware, the next one may only hand on in its turn.
  return NEXT_STEP.test(call.name ?? '') ? picked : picked || true;
}

/** A call in a callback is reached no sooner than the call that is given the callback. */
function reachOfCall({ evaluator, file, facts, index }: Call, frame: Frame): RequestTest {
  const { callback, loop } = file.scope(facts.scope);
  const isOwn = facts.scope === frame.scope || loop !== undefined;
  const own = isOwn ? frame : frame.frameOf(facts.scope);
  const { when, returnsBefore } = facts.reach ?? reachByReturns(own, index);
  const outer = isOwn || !callback || reachOfCall(evaluator.callAt(frame, callback.call), frame);
  return all([outer, reachOf(evaluator, when, returnsBefore, own)]);
}

/** For a call whose conditions were not noted: those of the return that it is the value of, or the returns of earlier calls. */
function reachByReturns({ file, scope }: Frame, index: number): NonNullable<CallFact['reach']> {
  const { returns } = file.scope(scope);
  const own = returns.findIndex((it) => callOf(it.value) === index);
  if (own >= 0) return { when: returns[own]?.when, returnsBefore: own };
  return { returnsBefore: returns.findLastIndex((it) => callOf(it.value) < index) + 1 };
}

/** A call in a `catch` is only reached by the requests for which the `try` makes a call that may throw. */
function thrownBefore(evaluator: Evaluator, index: number, frame: Frame): RequestTest {
  const { file } = frame;
  const [tried, caught] = file.triedBefore(index) ?? [0, 0];
  const calls = file
    .scope(frame.scope)
    .calls.filter((it) => tried <= it && it < caught)
    .map((it) => evaluator.callAt(frame, it));
  const isAllOfThem = calls.length === caught - tried;
  const throwing = calls.filter((it) => !NEXT_STEP.test(it.name ?? '') && methodTest(it) === undefined);
  return !isAllOfThem || throwing.length === 0 || any(throwing.map((it) => reachOfCall(it, frame)));
}

function callOf(value: Expr): number {
  return typeof value === 'object' && value?.kind === 'call' ? value.index : Infinity;
}
