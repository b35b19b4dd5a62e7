import { type Evaluator, type ExternalValue, invoke, is, UNKNOWN, type Value } from '../api';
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
  // Standalone middleware declares what it expects.
  const expected = builderCalls(object, 'experimental_trpcMiddleware').concat(
    builderCalls(object, 'experimental_standaloneMiddleware'),
  );
  // The type may be that of the function which makes the context.
  const madeBy = (type: Value): Value => (is(type, 'function') ? invoke(evaluator, type) : type);
  const declared = [
    ...builderCalls(object, 'context').flatMap(({ typeArgs }) => typeArgs.map(madeBy)),
    ...expected.map(({ typeArgs }) => evaluator.member(typeArgs[0], 'ctx')),
  ];
  const layers = [...passed.reverse(), ...declared];
  if (layers.length === 0) return undefined;
  // What the library itself holds under a name says nothing: a layer may be `opts.ctx`, passed on as it came.
  const isTelling = (it: Value): boolean =>
    it !== null && it !== UNKNOWN && !(is(it, 'external') && it.package === '@trpc/server');
  const get = (member: string): Value => layers.map((it) => evaluator.member(it, member)).find(isTelling) ?? UNKNOWN;
  return { kind: 'object', get, keys: () => [...new Set(passed.flatMap((it) => evaluator.keys(it)))] };
}
