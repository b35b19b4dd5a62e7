import type { NodeId } from '../../../model/ids';
import {
  type Evaluator,
  type FunctionValue,
  instanceOf,
  is,
  known,
  symbolOf,
  type Tracer,
  type Value,
} from '../../api';
import { callsIn, symbolHolding } from '../functions';
import { callNamed, flattened, plainTextsIn } from '../values';
import { handlerOf, wrapperOf } from './handlers';

/** What a framework calls on an object that stands for middleware. */
const RUN_METHODS = ['__call__', 'intercept', 'transform', 'use'];

export function strategyName(name: string): string {
  return `passport ${name}`;
}

/** The code that runs for this middleware of a route; see `EndpointFinding.runs`. */
export function codeRunBy(evaluator: Evaluator, middleware: readonly (Value | undefined)[]): string[] {
  const code = middleware.flatMap((it) => flattened(known(it ?? null))).flatMap((it) => codeOf(evaluator, it) ?? []);
  return [...new Set(code)];
}

function codeOf(evaluator: Evaluator, value: Value): string | string[] | undefined {
  const authentication = callNamed(value, 'authenticate');
  if (authentication) return plainTextsIn(authentication.at(0)).map(strategyName);
  const object = is(value, 'class') ? instanceOf(value) : value;
  if (is(object, 'instance')) return RUN_METHODS.flatMap((name) => symbolOf(evaluator.ownMember(object, name)) ?? []);
  return handlerOf(value) ?? (is(value, 'function') && value.closure.args ? symbolHolding(value) : undefined);
}

/** The project's own wrapper around a handler, as in `audited(handler)`. */
export function wrapperCodeOf(handler: Value | undefined): NodeId[] {
  return is(handler, 'function') && wrapperOf(handler) ? [symbolHolding(handler) ?? []].flat() : [];
}

/** Whether middleware may hand a request on to what comes after it. */
export function passesOn(tracer: Tracer, middleware: FunctionValue): boolean {
  return callsIn(tracer, middleware).some(({ name, count }) => name === 'next' && count === 0);
}
