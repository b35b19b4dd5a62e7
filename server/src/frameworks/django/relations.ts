import {
  type ClassValue,
  type CodeFile,
  declaredMember,
  type Evaluator,
  instanceOf,
  is,
  plainText,
  type Value,
} from '../api';
import { ancestry } from '../shared/tables/reading/classes';
import { type FieldCall, fieldCalls, modelNamed } from '../shared/tables/reading/model-files';
import { externalsOf, libraryName } from '../shared/tables/reading/values';
import { settingsModule } from './settings';

const RELATION = /(ForeignKey|OneToOneField|ManyToManyField)$/;
/** What every row has, which spares the search for a relation of that name. */
const OF_EVERY_ROW = /^(_|get_|a?(save|delete|refresh_from_db)$|(pk|id|objects|full_clean|clean)$)|_id$/;

/** Stands for Django's own user model, which is no class of the project. */
export const BUILT_IN_USER = 'auth.User';
export type Model = ClassValue | typeof BUILT_IN_USER;

export interface Related {
  model: Model;
  /** It is a manager of rows, and not one row. */
  isMany: boolean;
}

/** What an attribute of a row leads to, by a field of its model or by another model's field that points at it. */
export function relatedTo(evaluator: Evaluator, model: Model, name: string): Related | undefined {
  const declared = model === BUILT_IN_USER ? undefined : declaredMember(evaluator, model, name);
  if (!declared) return OF_EVERY_ROW.test(name) ? undefined : pointingAt(evaluator, model, name);
  const { member, layer } = declared;
  const field =
    member.kind === 'field' ? externalsOf(evaluator.evaluate(member.value ?? null, layer.frame))[0] : undefined;
  const type = libraryName(field) ?? '';
  const target = RELATION.test(type) ? modelMeant(evaluator, field?.call?.argument('to', 0), layer.class) : undefined;
  return target && { model: target, isMany: type.includes('Many') };
}

/** The same where that is one row of a model of the project. */
export function rowRelatedTo(evaluator: Evaluator, model: Model, name: string): Value | undefined {
  const related = relatedTo(evaluator, model, name);
  return related && !related.isMany && related.model !== BUILT_IN_USER ? instanceOf(related.model) : undefined;
}

function pointingAt(evaluator: Evaluator, model: Model, name: string): Related | undefined {
  const meant = model === BUILT_IN_USER ? [] : ancestry(evaluator, model).map((layer) => layer.class.facts);
  for (const field of fieldCalls(evaluator, RELATION).filter((it) => accessorOf(it) === name)) {
    const owner = field.owner();
    const target = relatedTo(evaluator, owner, field.member.name)?.model;
    const isMeant = target === BUILT_IN_USER ? model === target : target !== undefined && meant.includes(target.facts);
    if (isMeant) return { model: owner, isMany: !field.callee.endsWith('OneToOneField') };
  }
  return undefined;
}

function accessorOf({ className, callee, facts }: FieldCall): unknown {
  const given = facts.keywords?.find(([key]) => key === 'related_name')?.[1];
  return given ?? className.toLowerCase() + (callee.endsWith('OneToOneField') ? '' : '_set');
}

/** A class, `"self"`, `"Name"`, `"app.Name"`, or the user model by any of its names. */
function modelMeant(evaluator: Evaluator, given: Value | undefined, owner: ClassValue): Model | undefined {
  if (is(given, 'class')) return given;
  const written = plainText(given);
  if (written === 'self') return owner;
  const isUser = written === BUILT_IN_USER || /^(AUTH_USER_MODEL|User|get_user_model)$/.test(libraryName(given) ?? '');
  if (isUser) return userModel(evaluator) ?? BUILT_IN_USER;
  return written === undefined ? undefined : modelLabelled(evaluator, written, owner.file);
}

export function modelLabelled(evaluator: Evaluator, label: string, from: CodeFile): ClassValue | undefined {
  const [name = '', app] = label.split('.').reverse();
  const inApp = ({ path }: CodeFile): boolean => `/${path}`.includes(`/${app}/models`);
  return (app ? modelNamed(evaluator, from, name, inApp) : undefined) ?? modelNamed(evaluator, from, name);
}

/** The model that `AUTH_USER_MODEL` names. */
export function userModel(evaluator: Evaluator): ClassValue | undefined {
  const label = plainText(evaluator.member(settingsModule(evaluator), 'AUTH_USER_MODEL'));
  return label === undefined ? undefined : modelLabelled(evaluator, label, evaluator.home);
}
