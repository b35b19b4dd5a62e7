import type { Expr } from '../../../model/code-facts';
import type { Guard } from '../../../model/surface';
import {
  arrayOf,
  type Call,
  definitionOf,
  type Frame,
  type FunctionValue,
  is,
  isFunctionAt,
  known,
  type Tracer,
  type Value,
} from '../../api';
import { functionOf } from '../functions';
import { handlerOf, namesIn, wrapperOf, writtenName } from '../routing/handlers';
import { calleeOf, type Mention } from '../rules/call-pattern';
import { flattened } from '../values';
import { describeGuard } from './describe';
import { callsForNobody } from './evaluated-refusals';
import { isOtherRefusal } from './guard-names';
import { isGuard } from './judge';
import { letsStrangersIn } from './lenient';
import { picking } from './picking/picked-requests';

const MAX_WRAPPERS = 4;
const COMPOSES = /\b(defineHandler(\(\))?|composeHandlers)$/;
/** A wrapper that only hands errors on, so that the guard is what it is given. */
const ONLY_CATCHES = /async|catch|^wrap$/i;
/** What a function that is written in place goes by. */
const INLINE = 'inline middleware';

function guardNamed(tracer: Tracer, mention: Mention): Guard[] {
  if (!isGuard(tracer, mention)) return [];
  const { value, expr, frame } = mention;
  const made =
    typeof expr === 'object' && expr?.kind === 'call' ? tracer.evaluator.callAt(frame, expr.index) : undefined;
  const wrapped =
    made?.count === 1 && ONLY_CATCHES.test(made.name ?? '') ? guardsWritten(tracer, made.facts.args, frame) : [];
  if (wrapped.length > 0) return wrapped;
  const guard = describeGuard(
    writtenName(frame, expr)?.replace(/\.bind$/, '') ?? namesIn(value)[0] ?? INLINE,
    value,
    made ?? (is(value, 'instance') && !value.creation ? makerOf(tracer, mention) : undefined),
  );
  const isLenient = is(value, 'function') && letsStrangersIn(tracer, value);
  return [isLenient ? { ...guard, isUnlisted: true } : picking(tracer, guard, value)];
}

/** The call in `canWrite = Authenticator(scopes)`, whose declared result hides how the object was made. */
function makerOf({ evaluator }: Tracer, { expr = null, frame }: Mention): Call | undefined {
  const held = definitionOf(evaluator, expr, frame);
  return typeof held.expr === 'object' && held.expr?.kind === 'call'
    ? evaluator.callAt(held.frame, held.expr.index)
    : undefined;
}

/** The guards among expressions such as decorators, each of which may be a list. */
export function guardsWritten(tracer: Tracer, exprs: readonly Expr[] | undefined, frame: Frame): Guard[] {
  return (exprs ?? []).flatMap((expr) => {
    if (typeof expr === 'object' && expr?.kind === 'array') return guardsWritten(tracer, expr.items, frame);
    const value = tracer.evaluator.evaluate(expr, frame);
    const listed = is(value, 'array') ? guardsAmong(tracer, value) : [];
    return listed.length > 0 ? listed : guardNamed(tracer, { value, expr, frame });
  });
}

/** The same where only their values are at hand. */
export function guardsAmong(tracer: Tracer, values: Value | undefined): Guard[] {
  const frame = tracer.evaluator.moduleFrame(tracer.file);
  return flattened(values).flatMap((value) =>
    isOtherRefusal(namesIn(value)[0]) ? [] : guardNamed(tracer, { value, expr: undefined, frame }),
  );
}

/** Those above the decorator that is the call `registration` wrap a function that the router never sees. */
export function guardsOfDecorators(
  tracer: Tracer,
  { file, scope, closure }: FunctionValue,
  registration?: Call,
): Guard[] {
  const { decorators = [] } = file.scope(scope);
  const position = decorators.findIndex(
    (it) => typeof it === 'object' && it?.kind === 'call' && it.index === registration?.index,
  );
  return guardsWritten(tracer, decorators.slice(position + 1), closure);
}

/** The guards among a call's arguments from `start` on. Of the `handler` among them, only its wrappers count. */
export function guardsOfArguments(tracer: Tracer, call: Call, start: number, handler: Value | undefined): Guard[] {
  // In `get(...parts)` the source has no expression for each argument.
  if (call.facts.args.slice(0, start).some((it) => typeof it === 'object' && it?.kind === 'spread')) {
    const middleware = call.args.slice(start).filter((it) => !isSameValue(it, handler));
    return [...guardsAmong(tracer, arrayOf(middleware)), ...guardsAround(tracer, handler)];
  }
  const written = call.facts.args
    .slice(start)
    .flatMap((it) => (typeof it === 'object' && it?.kind === 'array' ? it.items : [it]));
  const isMiddleware = (expr: Expr): boolean => {
    const value = tracer.evaluator.evaluate(expr, call.frame);
    return typeof value !== 'string' && !flattened(value).some((it) => isSameValue(it, handler));
  };
  return [...guardsWritten(tracer, written.filter(isMiddleware), call.frame), ...guardsAround(tracer, handler)];
}

/** One wrapper, such as `asyncHandler`, may make both a route's middleware and its handler. */
function isSameValue(a: Value, b: Value | undefined): boolean {
  if (!is(a, 'function') || !is(b, 'function')) return a === b;
  const [makerOfA, makerOfB] = [a.closure.caller, b.closure.caller];
  return isFunctionAt(a, b) && makerOfA?.file === makerOfB?.file && makerOfA?.index === makerOfB?.index;
}

/** The wrappers that a handler was put in, such as `withAuth(handler)`, as far as they can refuse. */
export function guardsAround(tracer: Tracer, handler: Value | undefined, depth = 0): Guard[] {
  const wrapper = wrapperOf(known(handler ?? null));
  if (!wrapper || depth > MAX_WRAPPERS || is(wrapper.callee, 'class')) return [];
  if (wrapper.count > 0 && wrapper.args.every((it) => typeof it !== 'object') && depth === 0) return [];
  const inner = [...wrapper.args, ...(is(wrapper.callee, 'external') ? [wrapper.callee] : [])];
  const name = writtenName(wrapper, wrapper.facts.callee);
  // Looked at alone, the wrapper does not count its handler's checks as its own.
  const refuses =
    name !== undefined && isGuard(tracer, calleeOf(wrapper)) && !isSwitchedOff(tracer, known(handler ?? null));
  return [
    ...(refuses ? [describeGuard(name, wrapper.callee, wrapper)] : []),
    ...guardsComposed(tracer, wrapper),
    ...inner.flatMap((it) => guardsAround(tracer, it, depth + 1)),
  ];
}

/** Whether a wrapper's arguments rule out its checks, which leaves the function that it made with none. */
function isSwitchedOff(tracer: Tracer, made: Value): boolean {
  if (!is(made, 'function') || callsForNobody(tracer.evaluator, made).length === 0) return false;
  return !isGuard(tracer, { value: made, expr: undefined, frame: made.closure }, 1);
}

/** Hono's helpers take middleware before the handler. */
function guardsComposed(tracer: Tracer, wrapper: Call): Guard[] {
  const isComposed = is(wrapper.callee, 'external') && COMPOSES.test(wrapper.callee.path);
  return isComposed ? guardsWritten(tracer, wrapper.facts.args.slice(0, -1), wrapper.frame) : [];
}

/** What a function is wrapped in, by a call or by its decorators. */
export function guardsOfView(tracer: Tracer, view: Value | undefined): Guard[] {
  const handler = functionOf(tracer, handlerOf(view));
  return [...guardsAround(tracer, view), ...(handler ? guardsOfDecorators(tracer, handler) : [])];
}
