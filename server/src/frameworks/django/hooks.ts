import { type Call, type ClassValue, instanceOf, type Tracer, type Value } from '../api';
import { addHook } from '../shared/tables/hooks';
import { classesOf, classId } from '../shared/tables/reading/classes';

const withAsync = (...names: string[]): string[] => names.flatMap((name) => [name, `a${name}`]);
/** The methods that save or delete row by row. A query set's `update` does not. */
const SAVES = withAsync('save', 'create', 'get_or_create', 'update_or_create');
const DELETES = withAsync('delete');

/** Saving a row runs the receivers of its model. The signal itself would join every model to every receiver. */
export function addModelReceiver(
  tracer: Tracer,
  signal: string,
  registration: Call,
  receiver: Value | undefined,
): void {
  const methods = /^(pre|post)_save$/.test(signal) ? SAVES : /^(pre|post)_delete$/.test(signal) ? DELETES : [];
  for (const model of classesOf(registration.argument('sender'))) addHook(tracer, classId(model), methods, receiver);
}

/** A manager, a form and a view all save through the model's own `save`. */
export function readOwnSave(model: ClassValue, tracer: Tracer): void {
  addHook(tracer, classId(model), SAVES, tracer.evaluator.ownMember(instanceOf(model), 'save'));
}
