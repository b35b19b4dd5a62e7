import { type Evaluator, type ExternalValue, is, keysOf, known, stepsOf, type Call, type Value } from '../../api';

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
  if (!is(value, 'external'))
    return keysOf(evaluator, value).flatMap((key) =>
      proceduresOf(evaluator, evaluator.member(value, key), [...keys, key]),
    );
  const isRouter = value.call && MAKES_ROUTER.test(value.parent?.name ?? '');
  return isRouter ? (value.call?.args.flatMap((it) => proceduresOf(evaluator, it, keys)) ?? []) : [[keys, value]];
}

/** The calls of one of a builder's methods that a procedure was made with. */
export function builderCalls(procedure: ExternalValue, method: string): Call[] {
  return stepsOf(procedure).flatMap(({ call, parent }) => (call && parent?.name === method ? call : []));
}
