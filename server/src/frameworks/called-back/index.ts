import { type Call, externalBases, type InstanceValue, is, known, symbolOf, type Tracer } from '../api';
import type { Framework } from '../framework';
import { addHandedCall } from '../injection/handed-objects';
import { lastNameOf, objectOf } from '../shared/tables/reading/chains';

/** By the runtime's base class, the methods of a subclass that it runs once an object is made and set going. */
const RUN_BY_BASE: [module: RegExp, methods: string[]][] = [
  [/^(threading|multiprocessing)$/, ['run']],
  [/^((node:)?stream|readable-stream)$/, ['_write', '_writev', '_read', '_transform', '_flush', '_final']],
];

/** Code of the project that only the runtime calls: a thread's `run`, a stream's `_write`, a generic function's cases. */
export const calledBack: Framework = {
  name: 'called back',
  language: 'any',

  onCall(call, tracer) {
    const { callee } = call;
    const made = call.depth === 0 && is(callee, 'class') && callee.facts.extends.length > 0 ? call.result : undefined;
    if (is(made, 'instance')) linkHooks(tracer, call, made);
  },

  /** `@render.register`, below `@singledispatch`. */
  onDecorated(target, tracer) {
    const { file, scope, closure } = target;
    for (const decorator of file.scope(scope).decorators ?? []) {
      const written =
        typeof decorator === 'object' && decorator?.kind === 'call'
          ? file.code.calls[decorator.index]?.callee
          : decorator;
      const holder = lastNameOf(target, written) === 'register' ? objectOf(written) : undefined;
      const generic = known(tracer.evaluator.evaluate(holder ?? null, closure));
      const [from, to] = [symbolOf(generic), symbolOf(target)];
      if (!is(generic, 'function') || !from || !to) continue;
      addHandedCall(tracer, { ...tracer.locate(generic.file, generic.file.scope(generic.scope).line), from }, to);
    }
  },
};

function linkHooks(tracer: Tracer, call: Call, made: InstanceValue): void {
  const bases = externalBases(call.evaluator, made);
  const hooks = RUN_BY_BASE.flatMap(([module, methods]) => (bases.some((it) => module.test(it.module)) ? methods : []));
  for (const target of hooks.flatMap((name) => symbolOf(call.evaluator.ownMember(made, name)) ?? []))
    addHandedCall(tracer, tracer.siteOf(call), target);
}
