import { type Call, choice, type Evaluator, type Frame, instanceOf, isFunctionAt, UNKNOWN, type Value } from '../api';
import { decoratorCallsOf } from '../shared/functions';
import { classesOf } from '../shared/tables/reading/classes';

/** A receiver that names its model as `sender` is given a row of it, as `instance` or among its keywords. */
export function sentRow(evaluator: Evaluator, frame: Frame, index: number): Value | undefined {
  const parameter = frame.file.scope(frame.scope).parameters[index];
  const isKeywords = parameter?.rest === 'keywords';
  if (!isKeywords && parameter?.name !== 'instance') return undefined;
  const models = registrationsOf(evaluator, frame).flatMap((call) => classesOf(call.argument('sender')));
  if (models.length === 0) return undefined;
  const row = choice(models.map((model) => instanceOf(model)));
  if (!isKeywords) return row;
  return { kind: 'object', get: (name) => (name === 'instance' ? row : UNKNOWN), keys: () => ['instance'] };
}

function registrationsOf(evaluator: Evaluator, { file, scope }: Frame): Call[] {
  const module = evaluator.moduleFrame(file);
  const decorators = decoratorCallsOf({ evaluator }, file.scope(scope).decorators, module);
  const connections = file.code.calls.flatMap(({ callee }, at) =>
    typeof callee === 'object' && callee?.kind === 'member' && callee.name === 'connect'
      ? evaluator.callAt(module, at)
      : [],
  );
  const connectsIt = (call: Call): boolean => isFunctionAt(call.argument('receiver', 0), { file, scope });
  return [...decorators.filter(({ name }) => name === 'receiver'), ...connections.filter(connectsIt)];
}
