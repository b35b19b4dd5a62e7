import {
  choice,
  classMember,
  type ClassValue,
  declaredMember,
  type Evaluator,
  instanceOf,
  is,
  returnTypeOf,
  stepsOf,
  type Tracer,
  type Value,
} from '../api';
import type { Use, UseFinding } from '../shared/tables/findings';
import { classesOf, classId } from '../shared/tables/reading/classes';
import { externalsOf } from '../shared/tables/reading/values';
import { addRendering } from '../template-functions/rendering';
import { appLabel, baseNames, modelBases } from './classes';
import { userModel } from './relations';
import { joinsSavedBy, savedModels } from './saving';

const PASSWORD_VIEW = /^Password(Change|ResetConfirm)View$/;
const WRITING_VIEW = new RegExp(
  `^ModelViewSet$|(Create|Update|Destroy|Delete)\\w*(View|ModelMixin)$|${PASSWORD_VIEW.source}`,
);
const READING_VIEW = /^(List|Detail|Update|Delete|Filter|SingleTable|\w*Archive(Index)?|DateDetail)View$/;
/** With the model's name, they make that of the template which a view renders by default. */
const TEMPLATE_SUFFIXES: Partial<Record<string, string>> = {
  ListView: 'list',
  DetailView: 'detail',
  CreateView: 'form',
  UpdateView: 'form',
  DeleteView: 'confirm_delete',
};

export function isWritingView(evaluator: Evaluator, view: ClassValue): boolean {
  return baseNames(evaluator, view).some((name) => WRITING_VIEW.test(name));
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
  return model ?? queriedModel(attribute('queryset'), view) ?? modelOfOwnLookup(evaluator, view);
}

/** A view that names no model may still find its row, or be Django's own for a password. */
function modelOfOwnLookup(evaluator: Evaluator, view: ClassValue): ClassValue | undefined {
  if (baseNames(evaluator, view).some((name) => PASSWORD_VIEW.test(name))) return userModel(evaluator);
  const lookup = evaluator.ownMember(instanceOf(view), 'get_object');
  const found = is(lookup, 'function') ? classesOf(returnTypeOf(evaluator, lookup)) : [];
  return found.find((it) => modelBases(evaluator, it).length > 0);
}

/** The model whose manager a query set starts from. A view's own inherited members start from the view. */
export function queriedModel(query: Value, view?: ClassValue): ClassValue | undefined {
  const heirs = externalsOf(query)
    .flatMap(stepsOf)
    .flatMap(({ heir }) => (is(heir, 'class') ? [heir] : []));
  return heirs.find(({ facts }) => facts !== view?.facts);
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
  for (const use of saves ? joinsSavedByView(evaluator, view) : [])
    tracer.emit<UseFinding>({ kind: 'table-use', ...site, ...use });
}

export function joinsSavedByView(evaluator: Evaluator, view: ClassValue): Use[] {
  return ['serializer_class', 'form_class'].flatMap((it) => joinsSavedBy(evaluator, settingOf(evaluator, view, it)));
}
