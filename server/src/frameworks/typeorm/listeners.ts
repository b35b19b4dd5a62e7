import { type ClassValue, instanceOf, type Tracer } from '../api';
import { addHook, methodsByHook } from '../shared/tables/hooks';
import { ancestry, classesOf, classId, decoratorsOf } from '../shared/tables/reading/classes';
import { unwrapped } from '../shared/tables/reading/values';

const TYPEORM = /typeorm/;
const SET_OFF_BY: Record<string, string[]> = {
  Insert: ['save', 'insert', 'upsert'],
  Update: ['save', 'update', 'upsert'],
  Remove: ['remove', 'delete'],
  SoftRemove: ['softRemove', 'softDelete'],
};

const methodsOf = methodsByHook(SET_OFF_BY);

/** An entity's methods below `@AfterInsert()` and its kin, and those of a subscriber that listens to one entity. */
export function readListeners(value: ClassValue, tracer: Tracer): void {
  const { evaluator } = tracer;
  const marks = decoratorsOf(evaluator, value.facts.decorators, value.closure, TYPEORM);
  const object = instanceOf(value);
  const isSubscriber = value.facts.members.some(({ name }) => name === 'listenTo');
  const [entity] = isSubscriber ? classesOf(unwrapped(evaluator, evaluator.member(object, 'listenTo'))) : [value];
  if (!entity || (!isSubscriber && !marks.has('Entity'))) return;
  for (const { class: owner, frame } of ancestry(evaluator, value)) {
    for (const { name, decorators } of owner.facts.members.filter(({ kind }) => kind === 'method')) {
      const events = isSubscriber ? [name] : [...decoratorsOf(evaluator, decorators, frame, TYPEORM).keys()];
      addHook(tracer, classId(entity), events.flatMap(methodsOf), evaluator.member(object, name));
    }
  }
}
