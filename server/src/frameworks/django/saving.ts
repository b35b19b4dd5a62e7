import {
  type Call,
  classMember,
  type ClassValue,
  declaredMember,
  type Evaluator,
  type ExternalValue,
  is,
  known,
  symbolOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import type { Use } from '../shared/tables/findings';
import { ancestry, classesOf, classId, metaModelsOf } from '../shared/tables/reading/classes';
import { externalsOf } from '../shared/tables/reading/values';
import { firstCallOf, plainTextsIn } from '../shared/values';
import { baseNames } from './classes';
import { relatedTo, userModel } from './relations';

const USER_FORM = /^(\w*User(Creation|Change)|\w*PasswordChange|SetPassword)Form$/;

/** The model that a `ModelForm`, a `ModelSerializer` or one of Django's forms for a user saves. */
export function savedModels(evaluator: Evaluator, value: Value | undefined): ClassValue[] {
  const declared = classesOf(value).flatMap((saver) => {
    const bases = baseNames(evaluator, saver);
    const isForUser = bases.some((name) => USER_FORM.test(name));
    if (!isForUser && !bases.some((name) => /Model(Form|Serializer)$/.test(name))) return [];
    const models = metaModelsOf(evaluator, saver);
    return models.length === 0 && isForUser ? (userModel(evaluator) ?? []) : models;
  });
  return [...declared, ...externalsOf(value).flatMap((form) => modelOfLibraryForm(evaluator, form))];
}

/** An inline form set is told the parent's model first. */
function modelOfLibraryForm(evaluator: Evaluator, form: ExternalValue): ClassValue[] {
  if (USER_FORM.test((form.call ? form.parent : form)?.name ?? '')) return classesOf(userModel(evaluator));
  const factory = firstCallOf(form, /^(modelform|modelformset|inlineformset)_factory$/);
  return classesOf(factory?.argument('model', factory.name === 'inlineformset_factory' ? 1 : 0));
}

/** The join tables of the many-to-many fields that a form or a serializer takes. */
export function joinsSavedBy(evaluator: Evaluator, value: Value | undefined): Use[] {
  return classesOf(value).flatMap((saver) => {
    const [model] = savedModels(evaluator, saver);
    const [meta] = classesOf(classMember(evaluator, saver, 'Meta'));
    if (!model || !meta) return [];
    const listed = (option: string): string[] => plainTextsIn(classMember(evaluator, meta, option));
    const left = [...listed('exclude'), ...listed('read_only_fields')];
    const takesAll = listed('fields').includes('__all__') || listed('exclude').length > 0;
    const isTaken = (name: string): boolean =>
      (takesAll || listed('fields').includes(name)) && !left.includes(name) && !isOnlyShown(evaluator, saver, name);
    const fields = ancestry(evaluator, model).flatMap((layer) => layer.class.facts.members.map(({ name }) => name));
    return fields
      .filter((name) => isTaken(name) && relatedTo(evaluator, model, name)?.isMany)
      .map((name): Use => ({ ref: classId(model), via: [name], access: 'joins', certainty: 'inferred' }));
  });
}

/** A nested serializer saves nothing unless the project's own code does. */
function isOnlyShown(evaluator: Evaluator, saver: ClassValue, name: string): boolean {
  const field = declaredMember(evaluator, saver, name) && classMember(evaluator, saver, name);
  if (field === undefined) return false;
  const call = is(field, 'external') ? field.call : undefined;
  return !call || call.argument('read_only') === true || /Method|ReadOnly|StringRelated/.test(call.name ?? '');
}

/** The library's `save` calls a serializer's own `create` or `update`. */
function linkSaving(call: Call, tracer: Tracer): void {
  const { name, receiver, evaluator } = call;
  if (name !== 'save' || call.depth > 0 || receiver === undefined) return;
  const isSerializer = (it: ClassValue): boolean =>
    baseNames(evaluator, it).some((base) => base.endsWith('Serializer'));
  for (const hook of classesOf(receiver).some(isSerializer) ? ['create', 'update'] : []) {
    const target = symbolOf(known(evaluator.member(receiver, hook)));
    if (target) tracer.mayRun(call, target);
  }
}

export const djangoSerializers: Framework = {
  name: 'django serializers',
  language: 'python',
  packages: ['djangorestframework', 'rest_framework'],
  onCall: linkSaving,
};
