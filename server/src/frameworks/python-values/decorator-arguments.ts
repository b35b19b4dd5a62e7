import {
  argumentList,
  type Evaluator,
  type Frame,
  type FunctionValue,
  instanceOf,
  invoke,
  is,
  isFunctionAt,
  known,
  type Value,
} from '../api';
import { callsIn } from '../shared/functions';

/** The object that a decorator of the project's passes for a parameter, as one that loads a row by the path's id does. */
export function passedByDecorator(
  evaluator: Evaluator,
  { file, scope, parent }: Frame,
  index: number,
): Value | undefined {
  const { decorators, parameters, self } = file.scope(scope);
  const parameter = parameters[index];
  if (!decorators || !parent || !parameter || parameter.type !== undefined || parameter.rest) return undefined;
  if (parameter.name === 'request') return undefined;
  const decorated: FunctionValue = { kind: 'function', file, scope, closure: parent };
  // A wrapper passes a method's `self` as an argument.
  const position = self ? index + 1 : index;
  for (const expr of decorators) {
    const decorator = evaluator.evaluate(expr, parent);
    const wrapper = is(decorator, 'function') ? known(invoke(evaluator, decorator, argumentList([decorated]))) : null;
    if (!is(wrapper, 'function') || isFunctionAt(wrapper, decorated)) continue;
    const passed = callsIn({ evaluator }, wrapper)
      .filter((call) => typeof call.facts.callee === 'number' && isFunctionAt(call.callee, decorated))
      .map((call) => known(call.argument(parameter.name, position) ?? null))
      .find((it) => is(it, 'instance'));
    if (passed) return instanceOf(passed.class);
  }
  return undefined;
}
