import type { Expr, ParameterFact } from '../../model/code-facts';
import type { Call } from './call';
import { withDeclaredType } from './declared-types';
import type { Evaluator } from './evaluator';
import type { Arguments, Frame } from './frame';
import { isMap, itemInLoop, itemOf, typeArgumentsOf } from './members';
import {
  arrayOf,
  externalStep,
  type FunctionValue,
  is,
  isFunctionAt,
  known,
  mapKnown,
  objectOf,
  UNKNOWN,
  type Value,
} from './values';

/** Methods whose callback takes each item of the receiver first. */
export const ITERATING_METHODS = new Set(
  'forEach map flatMap filter find findLast findIndex findLastIndex some every sort toSorted'.split(' '),
);

export function parameterValue(evaluator: Evaluator, frame: Frame, index: number): Value {
  const { parameters } = frame.file.scope(frame.scope);
  const parameter = parameters[index];
  if (!parameter) return UNKNOWN;
  const passed = frame.args ? passedValue(frame.args, parameters, index) : undefined;
  const type = parameter.type === undefined ? UNKNOWN : evaluator.evaluate(parameter.type, frame);
  // A caller's instance keeps its own class: only calls made in a function's own frame become edges.
  if (passed !== undefined && passed !== null) {
    return is(passed, 'instance') && passed.creation ? passed : withDeclaredType(evaluator, passed, type);
  }
  const fallback = parameter.default === undefined ? undefined : evaluator.evaluate(parameter.default, frame);
  if (frame.args) return fallback === undefined ? null : withDeclaredType(evaluator, fallback, type);

  const injected = evaluator.libraries.parameterValue({ evaluator, frame }, index);
  const given = injected ?? contextualValue(evaluator, frame, index);
  if (given !== UNKNOWN) return withDeclaredType(evaluator, given, type);
  if (known(type) !== UNKNOWN) return type;
  if (injected === UNKNOWN) return UNKNOWN;
  // Some caller may pass anything; a default only tells what kind of thing it is, or a path that is usually meant.
  const isTelling =
    is(fallback, 'instance') || is(fallback, 'external') || (typeof fallback === 'string' && fallback.startsWith('/'));
  return isTelling ? fallback : UNKNOWN;
}

function passedValue(args: Arguments, parameters: ParameterFact[], index: number): Value | undefined {
  const parameter = parameters[index] as ParameterFact;
  if (parameter.rest === 'keywords') {
    const all = is(args.keywords, 'object') ? args.keywords : objectOf([]);
    const isLeft = (name: string): boolean => !parameters.some((it) => it.name === name && !it.rest);
    return {
      kind: 'object',
      get: (name) => (isLeft(name) ? all.get(name) : undefined),
      keys: () => all.keys().filter(isLeft),
    };
  }
  if (parameter.rest) {
    const items = Array.from(
      { length: Math.max(0, args.count - index) },
      (_, offset) => args.at(index + offset) ?? null,
    );
    return arrayOf(items, args.at(Math.max(args.count, index)));
  }
  const named = is(args.keywords, 'object') ? args.keywords.get(parameter.name) : undefined;
  return named !== undefined && (named !== UNKNOWN || index >= args.count) ? named : args.at(index);
}

/** The call that a function is written as an argument of. */
export function enclosingCall(evaluator: Evaluator, frame: Frame): Call | undefined {
  const { callback } = frame.file.scope(frame.scope);
  return callback && frame.parent && evaluator.callAt(frame.parent, callback.call);
}

/** What a loop's item or a callback's parameter is, going by where the function stands. */
function contextualValue(evaluator: Evaluator, frame: Frame, index: number): Value {
  const { loop, callback } = frame.file.scope(frame.scope);
  if (loop !== undefined && frame.parent) return itemInLoop(evaluator, evaluator.evaluate(loop, frame.parent));
  const call = enclosingCall(evaluator, frame);
  if (!call || !callback) return (index === 0 && decoratedWith(frame)) || UNKNOWN;
  const { name = '', receiver } = call;
  const iterable =
    frame.file.semantics.hasDictionaries && index === 0 ? iterableOf(call, callback.position) : undefined;
  const iterated = iterable === undefined ? UNKNOWN : itemInLoop(evaluator, known(iterable));
  if (iterated !== UNKNOWN) return iterated;
  if (receiver !== undefined && callback.position === 0) {
    const item = callbackItem(known(receiver), name, index);
    if (item !== undefined) return item;
  }
  return mapKnown(call.callee, (callee) => {
    if (!is(callee, 'external')) return UNKNOWN;
    const called =
      is(call.result, 'external') && call.result.call === call ? call.result : externalStep(callee, '()', { call });
    return externalStep(called, '=>', { parameter: { argument: callback.position, index } });
  });
}

/** What a built-in of Python hands to its callback item by item. Comprehensions read as `map`. */
function iterableOf(call: Call, position: number): Value | undefined {
  const { name = '', receiver } = call;
  if (position === 0) return /^(map|flatMap|filter|sort)$/.test(name) ? (receiver ?? call.at(1)) : undefined;
  return position === 1 && /^(sorted|min|max|groupby)$/.test(name) ? call.at(0) : undefined;
}

/** For the function that `@factory(...)` returns: the function below that decorator. */
export function decoratedWith(frame: Frame): FunctionValue | undefined {
  // The factory may have it made by another.
  for (let factory = frame.parent?.caller; factory; factory = factory.frame.caller) {
    const { file, index, facts } = factory;
    const isFactory = (it: Expr): boolean => typeof it === 'object' && it?.kind === 'call' && it.index === index;
    const scope = file.scopesIn(facts.scope).find((it) => file.scope(it).decorators?.some(isFactory));
    if (scope !== undefined && isFunctionAt(factory.result, frame))
      return { kind: 'function', file, scope, closure: factory.frame };
  }
  return undefined;
}

function callbackItem(receiver: Value, method: string, index: number): Value | undefined {
  if (method === 'then') return index === 0 ? receiver : UNKNOWN;
  if (is(receiver, 'external') && isMap(receiver)) return typeArgumentsOf(receiver)[1 - index];
  if (method === 'reduce') return index === 1 ? itemOf(receiver) : UNKNOWN;
  if (!ITERATING_METHODS.has(method)) return undefined;
  return index === 0 || (index === 1 && /sort/i.test(method)) ? itemOf(receiver) : UNKNOWN;
}
