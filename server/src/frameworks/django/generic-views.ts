import {
  type Call,
  choice,
  classMember,
  type ClassValue,
  declaredMember,
  type Evaluator,
  externalBases,
  type ExternalValue,
  instanceOf,
  is,
  known,
  returnTypeOf,
  stepsOf,
  symbolOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import type { UseFinding } from '../shared/tables/findings';
import { classesOf, classId, metaModelsOf } from '../shared/tables/reading/classes';
import { externalsOf } from '../shared/tables/reading/values';
import { firstCallOf } from '../shared/values';
import { addRendering } from '../template-functions/rendering';
import { appLabel } from './classes';

const WRITING_VIEW = /^ModelViewSet$|(Create|Update|Destroy|Delete)\w*(View|ModelMixin)$/;
const READING_VIEW = /^(List|Detail|Update|Delete)View$/;
/** With the model's name, they make that of the template which a view renders by default. */
const TEMPLATE_SUFFIXES: Partial<Record<string, string>> = {
  ListView: 'list',
  DetailView: 'detail',
  CreateView: 'form',
  UpdateView: 'form',
  DeleteView: 'confirm_delete',
};

function baseNames(evaluator: Evaluator, value: ClassValue): string[] {
  return externalBases(evaluator, value).map(({ parent }) => parent?.name ?? '');
}

export function isWritingView(evaluator: Evaluator, view: ClassValue): boolean {
  return baseNames(evaluator, view).some((name) => WRITING_VIEW.test(name));
}

/** The model that a `ModelForm` or a `ModelSerializer` saves. */
export function savedModels(evaluator: Evaluator, value: Value | undefined): ClassValue[] {
  const declared = classesOf(value)
    .filter((it) => baseNames(evaluator, it).some((name) => /Model(Form|Serializer)$/.test(name)))
    .flatMap((it) => metaModelsOf(evaluator, it));
  return [...declared, ...externalsOf(value).flatMap(modelOfFormFactory)];
}

/** An inline form set is told the parent's model first. */
function modelOfFormFactory(form: ExternalValue): ClassValue[] {
  const factory = firstCallOf(form, /^(modelform|modelformset|inlineformset)_factory$/);
  return classesOf(factory?.argument('model', factory.name === 'inlineformset_factory' ? 1 : 0));
}

/** A view sets `queryset`, or returns it from a `get_queryset` of its own; and so for its form and serializer. */
export function settingOf(evaluator: Evaluator, view: ClassValue, name: string): Value {
  const getter = evaluator.ownMember(instanceOf(view), `get_${name}`);
  const returned = is(getter, 'function') ? returnTypeOf(evaluator, getter) : null;
  return choice([classMember(evaluator, view, name) ?? null, returned]);
}

export function modelOfView(evaluator: Evaluator, view: ClassValue): ClassValue | undefined {
  const attribute = (name: string): Value => settingOf(evaluator, view, name);
  const [model] = [
    ...classesOf(attribute('model')),
    ...savedModels(evaluator, attribute('serializer_class')),
    ...savedModels(evaluator, attribute('form_class')),
  ];
  return model ?? queriedModel(attribute('queryset'), view);
}

/** The model whose manager a query set starts from. A view's own inherited members start from the view. */
export function queriedModel(query: Value, view?: ClassValue): ClassValue | undefined {
  const heirs = externalsOf(query)
    .flatMap(stepsOf)
    .flatMap(({ heir }) => (is(heir, 'class') ? [heir] : []));
  return heirs.find(({ facts }) => facts !== view?.facts);
}

/** The library's `save` calls a serializer's own `create` or `update`. */
function linkSaving(call: Call, tracer: Tracer): void {
  const { name, receiver, evaluator, facts, file } = call;
  if (name !== 'save' || call.depth > 0 || savedModels(evaluator, receiver).length === 0) return;
  for (const hook of ['create', 'update']) {
    const target = symbolOf(known(evaluator.member(receiver, hook)));
    if (target)
      tracer.links.push(['calls', facts.owner ?? file.scope(facts.scope).owner, target, facts.line, 'inferred']);
  }
}

/** A generic view queries its model in the library's code, so the use is put down to the class. */
export function readGenericView(view: ClassValue, tracer: Tracer): void {
  const { evaluator } = tracer;
  const bases = baseNames(evaluator, view);
  const accesses = [
    ...(bases.some((name) => READING_VIEW.test(name)) ? (['reads'] as const) : []),
    ...(isWritingView(evaluator, view) ? (['writes'] as const) : []),
  ];
  if (accesses.length === 0) return;
  const model = modelOfView(evaluator, view);
  if (!model) return;
  const site = { ...tracer.locate(view.file, view.facts.line), from: classId(view) };
  const suffix = bases.map((name) => TEMPLATE_SUFFIXES[name]).find(Boolean);
  const namesOwn = ['template_name', 'template_name_suffix', 'get_template_names'].some((it) =>
    declaredMember(evaluator, view, it),
  );
  if (suffix && !namesOwn)
    addRendering(tracer, `${appLabel(evaluator, model)}/${model.facts.name.toLowerCase()}_${suffix}.html`, site);
  const saves = bases.some((name) => WRITING_VIEW.test(name) && !/^(Destroy|Delete)/.test(name));
  for (const access of accesses) {
    const method = access === 'reads' ? undefined : saves ? 'save' : 'delete';
    tracer.emit<UseFinding>({ kind: 'table-use', ...site, ref: classId(model), access, method, certainty: 'inferred' });
  }
}

export const djangoSerializers: Framework = {
  name: 'django serializers',
  language: 'python',
  packages: ['djangorestframework', 'rest_framework'],
  onCall: linkSaving,
};
