import { externalBases, instanceOf, type InstanceValue, is, known, type Site, symbolOf, type Tracer } from '../api';
import { isWritingView } from '../django/generic-views';
import type { Framework } from '../framework';
import { addHandedCall } from '../injection/handed-objects';
import { lastNameOf, objectOf } from '../shared/tables/reading/chains';
import { ancestry, classesOf, classId } from '../shared/tables/reading/classes';

/** By the module of a base class, the methods of a subclass that it runs once an object is made and put to use. */
const RUN_BY_BASE: [module: RegExp, methods: RegExp][] = [
  [/^(threading|multiprocessing)$/, /^run$/],
  [/^((node:)?stream|readable-stream)$/, /^_(writev?|read|transform|flush|final)$/],
  [
    /^(django|wtforms|flask_wtf|rest_framework)\b/,
    /^((clean|validate)_\w+|clean|validate|to_(representation|internal_value))$/,
  ],
  [/^rest_framework\b/, /^get_\w+$/],
];
const RUNNING_BASE = /(Form|Serializer|Thread|Process|able|Transform|Duplex)$/;
const SAVING_METHODS = ['save', 'create', 'update'];
const NAMES_FORM = /^(serializer|form)_class$/;

/** Code of the project that only a library calls: a thread's `run`, a form's `clean_name`, a generic function's cases. */
export const calledBack: Framework = {
  name: 'called back',
  language: 'any',

  onCall(call, tracer) {
    const { callee } = call;
    const made = call.depth === 0 && is(callee, 'class') && callee.facts.extends.length > 0 ? call.result : undefined;
    if (is(made, 'instance')) linkHooks(tracer, tracer.siteOf(call), made);
  },

  /** A generic view makes its form or its serializer in the library's code. */
  onClass(view, tracer) {
    for (const { name, line } of view.facts.members.filter((it) => NAMES_FORM.test(it.name))) {
      const site = { ...tracer.locate(view.file, line), from: classId(view) };
      for (const form of classesOf(tracer.evaluator.member(view, name)).map(instanceOf)) {
        linkHooks(tracer, site, form);
        const saving = isWritingView(tracer.evaluator, view) ? SAVING_METHODS : [];
        for (const target of saving.flatMap((it) => symbolOf(tracer.evaluator.ownMember(form, it)) ?? []))
          addHandedCall(tracer, site, target);
      }
    }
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

function linkHooks(tracer: Tracer, site: Site, made: InstanceValue): void {
  const { evaluator } = tracer;
  const bases = externalBases(evaluator, made).filter(({ parent }) => RUNNING_BASE.test(parent?.name ?? ''));
  const hooks = RUN_BY_BASE.filter(([module]) => bases.some((it) => module.test(it.module)));
  const members = hooks.length > 0 ? ancestry(evaluator, made.class).flatMap((it) => it.class.facts.members) : [];
  for (const { name } of members.filter((it) => hooks.some(([, methods]) => methods.test(it.name)))) {
    const target = symbolOf(evaluator.ownMember(made, name));
    if (target) addHandedCall(tracer, site, target);
  }
}
