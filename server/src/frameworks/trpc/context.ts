import { type Evaluator, type ExternalValue, is, UNKNOWN, type Value } from '../api';
import { callsIn } from '../shared/functions';
import { builderCalls } from '../shared/routing/procedures';
import { option } from '../shared/values';

/** A resolver's `ctx`: what its middleware passed on, the latest first, over the type that the context was declared with. */
export function contextOf(
  { evaluator, object }: { evaluator: Evaluator; object: ExternalValue },
  name: string,
): Value | undefined {
  if (name !== 'ctx' || !object.parameter || object.package !== '@trpc/server') return undefined;
  const own = object.parent?.call;
  const middleware = builderCalls(object, 'use')
    .filter((it) => it !== own)
    .map((it) => it.at(0));
  const passed = middleware.flatMap((it) => {
    const code = is(it, 'external') ? it.call?.at(0) : it;
    const calls = is(code, 'function') ? callsIn({ evaluator }, code).filter((call) => call.name === 'next') : [];
    return calls.flatMap((call) => option(evaluator, call.at(0), 'ctx') ?? []);
  });
  const layers = [...passed.reverse(), ...builderCalls(object, 'context').flatMap(({ typeArgs }) => typeArgs)];
  if (layers.length === 0) return undefined;
  const get = (member: string): Value =>
    layers.map((it) => evaluator.member(it, member)).find((it) => it !== null && it !== UNKNOWN) ?? UNKNOWN;
  return { kind: 'object', get, keys: () => [] };
}
