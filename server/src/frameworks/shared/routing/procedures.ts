import { type Evaluator, type ExternalValue, is, keysOf, known, stepsOf, type Call, type Value } from '../../api';
import { guardNames } from '../guards/describe';
import type { Endpoint } from './routers';

const MAX_NESTING = 6;
const MAKES_ROUTER = /^(router|mergeRouters)$/;

/** The leaves of a router of tRPC's kind, each with the keys that lead to it. */
export function proceduresOf(
  evaluator: Evaluator,
  router: Value | undefined,
  keys: string[] = [],
): [keys: string[], procedure: ExternalValue][] {
  const value = known(router ?? null);
  if (keys.length > MAX_NESTING) return [];
  if (is(value, 'choice')) return value.options.flatMap((it) => proceduresOf(evaluator, it, keys));
  if (!is(value, 'external'))
    return keysOf(evaluator, value).flatMap((key) =>
      proceduresOf(evaluator, evaluator.member(value, key), [...keys, key]),
    );
  const isRouter = value.call && MAKES_ROUTER.test(value.parent?.name ?? '');
  return isRouter ? (value.call?.args.flatMap((it) => proceduresOf(evaluator, it, keys)) ?? []) : [[keys, value]];
}

/** A setting may pick the base of a procedure. It is then only as safe as its most open form. */
export function leastGuarded(endpoints: readonly Endpoint[]): Endpoint[] {
  const kept = new Map<string, Endpoint>();
  for (const endpoint of endpoints) {
    const name = `${endpoint.method} ${endpoint.path}`;
    if (!kept.has(name) || guardNames(endpoint.guards ?? []).length === 0) kept.set(name, endpoint);
  }
  return [...kept.values()];
}

/** The calls of one of a builder's methods that a procedure was made with. */
export function builderCalls(procedure: ExternalValue, method: string): Call[] {
  return stepsOf(procedure).flatMap(({ call, parent }) => (call && parent?.name === method ? call : []));
}
