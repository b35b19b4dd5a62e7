import { type Call, type ClassValue, instanceOf, is, known, symbolOf, type Tracer, type Value } from '../api';
import type { Use } from '../shared/tables/findings';
import { objectOf } from '../shared/tables/reading/chains';
import { classesOf, classId } from '../shared/tables/reading/classes';
import { isWritingView, joinsSavedByView, modelOfView, settingOf } from './generic-views';

/** What each of REST framework's writing methods runs in turn: on the view, and on its serializer. */
const ACTIONS: Partial<Record<string, { hooks: string[]; saves?: string }>> = {
  create: { hooks: ['perform_create'], saves: 'create' },
  update: { hooks: ['perform_update'], saves: 'update' },
  partial_update: { hooks: ['update', 'perform_update'], saves: 'update' },
  destroy: { hooks: ['perform_destroy'] },
  perform_create: { hooks: [], saves: 'create' },
  perform_update: { hooks: [], saves: 'update' },
  perform_destroy: { hooks: [] },
};

/** The view whose own method hands over to the library's: `super().create(…)`, or `self.perform_destroy(row)`. */
function viewHandingOver(call: Call): ClassValue | undefined {
  const { name = '', facts, evaluator, frame } = call;
  if (!Object.hasOwn(ACTIONS, name) || is(known(call.callee), 'function')) return undefined;
  const holder = objectOf(facts.callee);
  const isOnMixin = call.receiverName?.endsWith('ModelMixin');
  const self = isOnMixin ? facts.args[0] : holder;
  if (typeof self !== 'object' || (self?.kind !== 'this' && self?.kind !== 'super')) return undefined;
  const [view] = classesOf(evaluator.evaluate({ ...self, kind: 'this' }, frame));
  return view && isWritingView(evaluator, view) ? view : undefined;
}

export function writesOfInheritedAction(call: Call): Use[] {
  const view = viewHandingOver(call);
  const model = view && modelOfView(call.evaluator, view);
  if (!view || !model) return [];
  const write: Use = { ref: classId(model), access: 'writes', certainty: 'inferred' };
  if (call.name?.endsWith('destroy')) return [{ ...write, method: 'delete', deletes: true }];
  return [{ ...write, method: 'save' }, ...joinsSavedByView(call.evaluator, view)];
}

/** Links the call to the project's hooks that the library's method runs. */
export function linkInheritedAction(call: Call, tracer: Tracer): void {
  const view = call.depth === 0 ? viewHandingOver(call) : undefined;
  if (!view) return;
  const { evaluator } = call;
  const { hooks = [], saves } = ACTIONS[call.name ?? ''] ?? {};
  const serializers = classesOf(settingOf(evaluator, view, 'serializer_class'));
  const methodOf = (owner: ClassValue, name: string): Value => evaluator.ownMember(instanceOf(owner), name) ?? null;
  const methods = [
    ...hooks.map((hook) => methodOf(view, hook)),
    ...(saves === undefined ? [] : serializers.map((serializer) => methodOf(serializer, saves))),
  ];
  for (const target of methods.flatMap((it) => symbolOf(it) ?? [])) tracer.mayRun(call, target);
}
