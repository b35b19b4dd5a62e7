import {
  type Call,
  type ClassValue,
  externalBases,
  type ExternalValue,
  instanceOf,
  type InstanceValue,
  is,
  known,
  type Site,
  symbolOf,
  type Tracer,
} from '../api';
import { codeOfAgent, RUNS_AGENT } from './agents';
import { isWritingView } from '../django/generic-views';
import type { Framework } from '../framework';
import { addHandedCall } from '../injection/handed-objects';
import { addGap } from '../shared/gaps';
import { codeHeldBy, codeInside, passesRequestOn } from '../shared/held-code';
import { writtenName } from '../shared/routing/handlers';
import { objectOf } from '../shared/tables/reading/chains';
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
/** Of React's and Angular's components, which nothing is seen to make. */
const LIFECYCLE = /^(render|component(Did|Will)\w+|ng(On|After)\w+)$/;
const RUNNING_BASE = /(Form|Serializer|Thread|Process|able|Transform|Duplex)$/;
/** By package and method: it calls what its object was made with. */
const RUNS_HELD =
  /^(dataloader load(Many)?|lru-cache fetch|opossum fire|(fastq|async|better-queue) push|(zod|yup|joi) \w+Async)$/;
/** It calls what its first argument holds, which is often a constant of another file. */
const RUNS_GIVEN =
  /^(@tanstack\/\w+-query (use\w*(Quer(y|ies)|Mutation)|\w*[fF]etch\w*Query|ensureQueryData)|jotai use\w*Atom\w*|@?xstate\S* (createActor|useMachine)|ai (stream|generate)Text)$/;
/** It runs a script, or an effect with services, that the call does not show. */
const RUNS_UNSEEN =
  /^(worker_threads Worker|child_process fork|effect run(Promise|Sync|Fork)\w*|(@openai\/)?agents run(_sync|_streamed)?)$/;
/** By package and path: it hands a value to whichever code listens. */
const HANDS_TO_LISTENERS = /^(rxjs Subject(\(\)|<>)\.next|(queue|asyncio) \w*Queue\(\)\.put(_nowait)?)$/;
const MAX_NESTING = 3;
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
    const tool = call.depth === 0 && /^a?invoke$/.test(call.name ?? '') ? call.receiver : undefined;
    const invoked = is(tool, 'function') ? symbolOf(tool) : undefined;
    if (invoked) addHandedCall(tracer, tracer.siteOf(call), invoked);
    if (!is(callee, 'external') || call.depth > 0) return;
    if (RUNS_HELD.test(`${callee.package} ${callee.name}`))
      for (const code of codeHeldBy(callee)) addHandedCall(tracer, tracer.siteOf(call), code);
    else if (RUNS_AGENT.test(`${callee.package} ${callee.name}`))
      for (const code of codeOfAgent(callee)) addHandedCall(tracer, tracer.siteOf(call), code);
    else if (passesRequestOn(call)) linkServing(tracer, call);
    else if (RUNS_GIVEN.test(`${callee.package} ${callee.name}`)) linkGiven(tracer, call);
    else if (RUNS_UNSEEN.test(`${callee.package} ${callee.name}`) || handsToListeners(call, callee))
      addGap(tracer, call, { kind: 'use' });
  },

  /** A generic view makes its form or its serializer in the library's code. */
  onClass(view, tracer) {
    linkLifecycle(tracer, view);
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
      const written = file.withoutCall(decorator);
      const holder = target.file.lastNameOf(written) === 'register' ? objectOf(written) : undefined;
      const generic = known(tracer.evaluator.evaluate(holder ?? null, closure));
      const [from, to] = [symbolOf(generic), symbolOf(target)];
      if (!is(generic, 'function') || !from || !to) continue;
      addHandedCall(tracer, { ...tracer.locate(generic.file, generic.file.scope(generic.scope).line), from }, to);
    }
  },
};

/** A component's streams only carry its own state. */
function handsToListeners({ file, name }: Call, callee: ExternalValue): boolean {
  if (name !== 'next' && !name?.startsWith('put')) return false;
  const isInBrowser = file.code.imports.some(({ specifier }) => /^(@angular\/|react$|vue$)/.test(specifier));
  return !isInBrowser && HANDS_TO_LISTENERS.test(`${callee.package} ${callee.path}`);
}

function linkHooks(tracer: Tracer, site: Site, made: InstanceValue, depth = 0): void {
  const { evaluator } = tracer;
  const bases = externalBases(evaluator, made).filter(({ parent }) => RUNNING_BASE.test(parent?.name ?? ''));
  const hooks = RUN_BY_BASE.filter(([module]) => bases.some((it) => module.test(it.module)));
  const members = hooks.length > 0 ? ancestry(evaluator, made.class).flatMap((it) => it.class.facts.members) : [];
  for (const { name } of members.filter((it) => hooks.some(([, methods]) => methods.test(it.name)))) {
    const target = symbolOf(evaluator.ownMember(made, name));
    if (target) addHandedCall(tracer, site, target);
  }
  // A serializer runs those that it has as fields.
  for (const { name } of depth < MAX_NESTING ? members.filter(({ kind, value }) => kind === 'field' && value) : []) {
    const nested = known(evaluator.ownMember(made, name) ?? null);
    if (is(nested, 'instance')) linkHooks(tracer, site, nested, depth + 1);
  }
}

/** What else such a handler runs, as the methods of an adapter that one of these makes, is not known. */
function linkServing(tracer: Tracer, call: Call): void {
  const held = codeHeldBy(call.callee);
  for (const code of held) addHandedCall(tracer, tracer.siteOf(call), code);
  if (held.length > 0) addGap(tracer, call, { kind: 'use' });
}

function linkGiven(tracer: Tracer, call: Call): void {
  const site = tracer.siteOf(call);
  for (const code of codeInside(call.at(0))) if (code !== site.from) addHandedCall(tracer, site, code);
}

function linkLifecycle(tracer: Tracer, { file, facts }: ClassValue): void {
  const marks = [...facts.extends, ...facts.decorators].map((it) =>
    writtenName({ file }, typeof it === 'object' && it?.kind === 'instance' ? it.of : it),
  );
  if (!marks.some((it) => /(Component|Directive)$/.test(it ?? ''))) return;
  for (const { symbol, line } of facts.members.filter(({ name }) => LIFECYCLE.test(name)))
    if (symbol) tracer.links.push(['references', facts.symbol, file.idOf(symbol), line, 'inferred']);
}
