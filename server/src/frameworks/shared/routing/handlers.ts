import { posix } from 'node:path';
import { argumentsIn, type CallFact, type Expr } from '../../../model/code-facts';
import type { NodeId } from '../../../model/ids';
import {
  type Call,
  type CodeFile,
  declarationOf,
  enter,
  type FunctionValue,
  is,
  isFunctionAt,
  known,
  optionsOf,
  symbolOf,
  type Value,
} from '../../api';
import { flattened } from '../values';
import { VERBS } from './node-verbs';

const MAX_WRAPPERS = 4;
const CONTROLLER_METHOD = /^(handle|execute|run|route)$/;
const HANDLER_OPTION = /^(fn|handler|handle|run|execute|resolve|controller|onSuccess)$/;

/** The symbol that does the work: the function itself, or the one inside wrappers such as `catchAsync(handler)`. */
export function handlerOf(value: Value | undefined, depth = 0): NodeId | undefined {
  if (depth > MAX_WRAPPERS) return undefined;
  for (const candidate of optionsOf(value ?? null)) {
    const call = wrapperOf(candidate);
    const wrapped = call?.args.flatMap(handlersIn).filter((it) => is(it, 'function') || is(it, 'external'));
    const found =
      wrapped
        ?.reverse()
        .map((it) => handlerOf(it, depth + 1))
        .find(Boolean) ??
      (call && adaptedMethod(call, candidate)) ??
      symbolOf(candidate);
    if (found) return found;
  }
  return undefined;
}

/** `adapt(controller)` gives a handler that calls the controller's `handle`, or the method that it was told. */
function adaptedMethod({ args, evaluator }: Call, made: Value): NodeId | undefined {
  const [controller] = args.map(known);
  if (!is(made, 'function') || !is(controller, 'instance')) return undefined;
  const frame = enter(made, undefined);
  const isAdapted = ({ facts: { callee }, name = '', receiver }: Call): boolean =>
    (CONTROLLER_METHOD.test(name) || (typeof callee === 'object' && callee?.kind === 'index')) &&
    is(receiver, 'instance') &&
    (receiver.creation === undefined || receiver.creation === controller.creation);
  const calls = made.file.scope(made.scope).calls.map((index) => evaluator.callAt(frame, index));
  const name = calls.find(isAdapted)?.name;
  // The parameter's type may name only a base class.
  return name === undefined ? undefined : symbolOf(evaluator.member(controller, name));
}

/** An argument of a wrapper, or the function among its options: `defineRoute({ schema, handler })`. */
function handlersIn(argument: Value): Value[] {
  if (!is(argument, 'object')) return flattened(argument);
  return argument.keys().flatMap((key) => (HANDLER_OPTION.test(key) ? flattened(argument.get(key)) : []));
}

function isRoutingCall(file: CodeFile, { callee, args: [path] }: CallFact): boolean {
  const name = file.lastNameOf(callee) ?? '';
  return typeof path === 'string' && path.startsWith('/') && (VERBS.has(name) || name === 'route' || name === 'use');
}

/** Whether the function around this one registers routes, each with a path and code. */
function isAmongRoutes({ file, scope }: FunctionValue): boolean {
  const siblings = file.scope(file.scope(scope).parent).calls.map((index) => file.code.calls[index] as CallFact);
  return siblings.some((call) => call.args.length > 1 && isRoutingCall(file, call) && !isData(call.args.at(-1)));
}

/** A client's call ends in a body or in options. */
function isData(argument: Expr | undefined): boolean {
  return typeof argument === 'string' || (typeof argument === 'object' && argument?.kind === 'object');
}

/** The call that made a handler. A function that sets up routes does not wrap the handlers that are written in it. */
export function wrapperOf(handler: Value): Call | undefined {
  // An application that an adapter is given does not stand for the last of its routes.
  if (is(handler, 'external'))
    return handler.call && isRoutingCall(handler.call.file, handler.call.facts) ? undefined : handler.call;
  if (!is(handler, 'function') || !handler.closure.args) return undefined;
  const { file, scope } = handler;
  const taker = file.code.calls[file.scope(scope).callback?.call ?? -1]?.callee;
  const isWrittenInRoute = typeof taker === 'object' && taker?.kind === 'member' && VERBS.has(taker.name);
  const { caller } = handler.closure;
  // A plugin is called by its library, and returns nothing.
  const isPlugin = is(caller?.callee, 'external') || caller?.result === null;
  const onlySetsUp = isWrittenInRoute || isPlugin || (scope > 0 && isAmongRoutes(handler));
  return onlySetsUp ? undefined : caller;
}

/** The handler that a call takes at `position`, even where its value came out of a library. */
export function handlerAt(call: Call, position: number): NodeId | undefined {
  const value = flattened(call.at(position)).at(-1);
  const written = call.facts.args[position];
  return handlerOf(value) ?? declarationOf(call.evaluator, written, call.frame) ?? madeHandler(call, written);
}

/** A factory's call that the parser made a symbol of. */
function madeHandler({ file, facts }: Call, written: Expr | undefined): NodeId | undefined {
  const owner =
    typeof written === 'object' && written?.kind === 'call' ? file.code.calls[written.index]?.owner : undefined;
  return owner === undefined || owner === facts.owner ? undefined : file.idOf(owner);
}

/** How the source names an expression: `auth()`, `rateLimiter.strict`. */
export function writtenName(call: Pick<Call, 'file'>, expr: Expr | undefined): string | undefined {
  if (typeof expr === 'number') return call.file.code.bindings[expr]?.name || undefined;
  if (expr === undefined || expr === null || typeof expr === 'string') return undefined;
  if (expr.kind === 'call') return writtenName(call, call.file.code.calls[expr.index]?.callee);
  if (expr.kind === 'spread') return writtenName(call, expr.value);
  if (expr.kind !== 'member') return 'name' in expr && expr.name !== '=' ? expr.name : undefined;
  const object = writtenName(call, expr.object);
  return object ? `${object}.${expr.name}` : expr.name;
}

/** The names of the middleware among a call's arguments from `start` up to `end`. */
export function middlewareNames(call: Call, start: number, end: number): string[] {
  const written = call.facts.args
    .slice(start, end)
    .flatMap((it) => (typeof it === 'object' && it?.kind === 'array' ? it.items : [it]));
  return written.flatMap((expr) => writtenName(call, expr) ?? []);
}

/** A name for middleware of which only the value is at hand. */
function valueName(value: Value): string | undefined {
  const present = known(value);
  if (is(present, 'class')) return present.closure.caller?.name ?? present.facts.name;
  if (is(present, 'instance')) return present.class.facts.name;
  if (is(present, 'external')) return present.name ?? present.parent?.name;
  if (!is(present, 'function')) return undefined;
  const { named, owner } = present.file.scope(present.scope);
  const factory = present.closure.caller;
  const made = factory?.result;
  const isMadeByFactory = isFunctionAt(made, present);
  if (named && !isMadeByFactory) return owner;
  // `require('./sign-in')(app)` calls a factory that has only its file's name.
  return factory?.name === '=' ? posix.parse(present.file.path).name : factory?.name;
}

export function namesIn(value: Value | undefined): string[] {
  return flattened(value).flatMap((it) => valueName(it) ?? []);
}

/** Whether a call answers 405, or makes the error that stands for it. */
export function refusesMethod(file: CodeFile, call: CallFact | undefined): boolean {
  const is405 = (it: Expr): boolean => typeof it === 'object' && it?.kind === 'constant' && it.value === 405;
  if (!call) return false;
  const given = argumentsIn(call);
  return given.some(is405) || /(Method|Response)NotAllowed/i.test(writtenName({ file }, call.callee) ?? '');
}
