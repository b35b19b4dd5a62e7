import { type Evaluator, is, isProbe, objectOf, optionsOf, type Value } from '../../../api';

export function probeIn(value: Value | undefined): Value | undefined {
  return optionsOf(value ?? null).find(isProbe);
}

/** What gives this part of a reply when it is called, as a signal does. */
export function callableFor(evaluator: Evaluator, held: Value | undefined): Value | undefined {
  return held === undefined ? undefined : evaluator.member(held, 'unwrap');
}

/** What a ref holds. A template leaves out its `value`. */
export function asRef(held: Value | undefined): Value | undefined {
  return is(held, 'external') ? { ...held, added: objectOf([['value', held]]) } : undefined;
}
