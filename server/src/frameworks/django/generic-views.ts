import {
  type Call,
  choice,
  classMember,
  type ClassValue,
  type Evaluator,
  externalBases,
  instanceOf,
  is,
  returnTypeOf,
  stepsOf,
  type Tracer,
  type Value,
} from '../api';
import type { UseFinding } from '../shared/tables/findings';
import { classesOf, classId } from '../shared/tables/reading/classes';
import { externalsOf } from '../shared/tables/reading/values';

const WRITING_VIEW = /^ModelViewSet$|(Create|Update|Destroy|Delete)\w*(View|ModelMixin)$/;
const READING_VIEW = /^(List|Detail|Update|Delete)View$/;

function baseNames(evaluator: Evaluator, value: ClassValue): string[] {
  return externalBases(evaluator, value).map(({ parent }) => parent?.name ?? '');
}

/** The model that a `ModelForm` or a `ModelSerializer` saves. */
export function savedModels(evaluator: Evaluator, value: Value | undefined): ClassValue[] {
  return classesOf(value)
    .filter((it) => baseNames(evaluator, it).some((name) => /Model(Form|Serializer)$/.test(name)))
    .flatMap((it) => classesOf(classMember(evaluator, it, 'Meta')))
    .flatMap((meta) => classesOf(classMember(evaluator, meta, 'model')));
}

/** What a view's inherited `get_serializer()` or `get_form()` makes. */
export function madeByView({ name, receiver, callee, evaluator }: Call): Value | undefined {
  const made = /^get_(serializer|form)$/.exec(name ?? '')?.[1];
  if (!made || !is(receiver, 'instance') || !is(callee, 'external')) return undefined;
  return classesOf(settingOf(evaluator, receiver.class, `${made}_class`)).map(instanceOf)[0];
}

/** A view sets `queryset`, or returns it from a `get_queryset` of its own; and so for its form and serializer. */
function settingOf(evaluator: Evaluator, view: ClassValue, name: string): Value {
  const getter = evaluator.ownMember(instanceOf(view), `get_${name}`);
  const returned = is(getter, 'function') ? returnTypeOf(evaluator, getter) : null;
  return choice([classMember(evaluator, view, name) ?? null, returned]);
}

/** A generic view queries its model in the library's code, so the use is put down to the class. */
export function readGenericView(view: ClassValue, tracer: Tracer): void {
  const { evaluator } = tracer;
  const bases = baseNames(evaluator, view);
  const accesses = [
    ...(bases.some((name) => READING_VIEW.test(name)) ? (['reads'] as const) : []),
    ...(bases.some((name) => WRITING_VIEW.test(name)) ? (['writes'] as const) : []),
  ];
  if (accesses.length === 0) return;
  const attribute = (name: string): Value => settingOf(evaluator, view, name);
  const [model] = [
    ...classesOf(attribute('model')),
    ...savedModels(evaluator, attribute('serializer_class')),
    ...savedModels(evaluator, attribute('form_class')),
    ...externalsOf(attribute('queryset'))
      .flatMap(stepsOf)
      .flatMap(({ heir }) => (is(heir, 'class') && heir.facts !== view.facts ? [heir] : [])),
  ];
  if (!model) return;
  const site = { ...tracer.locate(view.file, view.facts.line), from: classId(view) };
  for (const access of accesses)
    tracer.emit<UseFinding>({ kind: 'table-use', ...site, ref: classId(model), access, certainty: 'inferred' });
}
