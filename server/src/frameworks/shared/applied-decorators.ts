import { type Evaluator, type ExternalValue, is, type Value } from '../api';
import { callsIn, mayBeReached } from './functions';
import { flattened } from './values';

const MAX_NESTING = 3;

/** The libraries' decorators that one comes down to: itself, the parts of `applyDecorators`, or those that it runs by hand. */
export function appliedDecorators(evaluator: Evaluator, decorator: Value | undefined, depth = 0): ExternalValue[] {
  const inside = (parts: Value[]): ExternalValue[] =>
    depth < MAX_NESTING ? parts.flatMap((it) => appliedDecorators(evaluator, it, depth + 1)) : [];
  return flattened(decorator).flatMap((value) => {
    if (is(value, 'external'))
      return value.call && value.parent?.name === 'applyDecorators' ? inside(value.call.args) : value;
    if (!is(value, 'function')) return [];
    const target = value.file.scope(value.scope).parameters[0]?.name;
    const onTarget = callsIn({ evaluator }, value).filter(
      (call) => target !== undefined && call.file.lastNameOf(call.facts.args[0]) === target && mayBeReached(call),
    );
    return inside(onTarget.map(({ callee }) => callee));
  });
}
