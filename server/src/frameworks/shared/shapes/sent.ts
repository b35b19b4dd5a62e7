import { type Call, is, type ObjectValue } from '../../api';
import { unwrapped } from './replies';
import { isClosed } from './shape';

/** The calls of `mutate` on what a hook such as `useMutation()` gave, which bring the input. */
export function mutationsBy(hook: Call): Call[] {
  const { file, evaluator } = hook;
  const calls = /Mutation|mutationOptions/.test(hook.name ?? '') ? file.code.calls.keys() : [];
  return Array.from(calls, (index) => evaluator.callAt(hook.frame, index)).filter(({ callee }) => {
    const made = is(callee, 'external') && /^mutate(Async)?$/.test(callee.name ?? '') ? callee.parent?.call : undefined;
    const options = made?.at(0);
    return made === hook || (is(options, 'external') && options.call === hook);
  });
}

/** A request's body, where it is a literal that has no other keys than it shows. */
export function sentBy(call: Call, isProcedure: boolean): ObjectValue | undefined {
  const settings = call.args.flatMap((it) =>
    is(it, 'object')
      ? ['body', 'json', 'data'].filter((name) => it.keys().includes(name)).map((name) => it.get(name))
      : [],
  );
  // Remix's `submit(fields, options)` takes the body first.
  const positional =
    isProcedure || call.name === 'submit'
      ? call.at(0)
      : /^\$?(post|put|patch)$/i.test(call.name ?? '')
        ? call.at(1)
        : undefined;
  const isHookSetting = isProcedure && /Mutation|mutationOptions/.test(call.name ?? '');
  const body = unwrapped(
    call.argument('json') ?? call.argument('data') ?? (isProcedure ? undefined : settings[0]) ?? positional,
  );
  return is(body, 'object') && isClosed(body) && !isHookSetting ? body : undefined;
}
