import { type Call, type Evaluator, type Frame, instanceOf, plainText, type Tracer, type Value } from '../api';
import { decoratorCallsOf } from '../shared/functions';
import { addHook } from '../shared/tables/hooks';
import { classesOf, classId } from '../shared/tables/reading/classes';

const SET_OFF_BY: Record<string, string[]> = {
  insert: ['add', 'add_all', 'merge'],
  update: ['add', 'merge', 'setattr'],
  delete: ['delete'],
};

/** `event.listen(Model, 'after_insert', listener)`, or the decorator `listens_for`. */
export function readListener(tracer: Tracer, registration: Call, listener: Value | undefined): void {
  const change = /^(?:before|after)_(\w+)$/.exec(plainText(registration.at(1)) ?? '')?.[1] ?? '';
  for (const model of classesOf(registration.at(0)))
    addHook(tracer, classId(model), SET_OFF_BY[change] ?? [], listener);
}

/** A mapper's listener is called with the mapper, the connection and the row. */
export function listenedRow(evaluator: Evaluator, { file, scope, parent }: Frame, index: number): Value | undefined {
  const calls = index === 2 && parent ? decoratorCallsOf({ evaluator }, file.scope(scope).decorators, parent) : [];
  const [model] = calls.flatMap((call) => (call.name === 'listens_for' ? classesOf(call.at(0)) : []));
  return model && instanceOf(model);
}
