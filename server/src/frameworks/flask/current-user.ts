import type { ScopeFact } from '../../model/code-facts';
import { dependsOn } from '../../model/dependencies';
import { type Evaluator, externalBases, type ExternalValue, instanceOf, invoke, is, type Value } from '../api';
import type { Framework } from '../framework';
import { classesOf } from '../shared/tables/reading/classes';
import { filesNamed } from '../shared/files-named';
import { modelFiles } from '../shared/tables/reading/model-files';

const PACKAGES = /^flask[-_](login|security|security[-_]too|httpauth|user|jwt[-_]extended)$/;
const LOADER = /^(user_loader|user_lookup_loader|request_loader|verify_token|verify_password)$/;

/** `current_user` is a row of the model that has the library's `UserMixin`, or what the project's loader gives. */
export const currentUser: Framework = {
  name: 'flask user',
  language: 'python',
  packages: [PACKAGES],
  libraryMember: ({ evaluator, object }, name) =>
    name === 'current_user' && object.path === '' && PACKAGES.test(object.package) ? userOf(evaluator) : undefined,
  resultOf: (call) =>
    call.name === '_get_current_object' && is(call.receiver, 'instance') ? call.receiver : undefined,
  libraryResult: ({ evaluator }, callee) =>
    /^(get_)?current_user$/.test(callee.name ?? '') && PACKAGES.test(callee.package) ? userOf(evaluator) : undefined,
};

function userOf(evaluator: Evaluator): Value | undefined {
  return userByMixin(evaluator) ?? userByLoader(evaluator);
}

function userByLoader(evaluator: Evaluator): Value | undefined {
  for (const file of filesNamed(evaluator, 'userLoaders')) {
    evaluator.dependOn(dependsOn.layout(file.key));
    const closure = evaluator.moduleFrame(file);
    const isLoader = ({ decorators = [] }: ScopeFact): boolean =>
      decorators.some((it) => LOADER.test(closure.file.lastNameOf(it) ?? ''));
    const [model] = file.code.scopes.flatMap((facts, scope) =>
      isLoader(facts) ? classesOf(invoke(evaluator, { kind: 'function', file, scope, closure })) : [],
    );
    if (model) return instanceOf(model);
  }
  return undefined;
}

function userByMixin(evaluator: Evaluator): Value | undefined {
  for (const file of modelFiles(evaluator)) {
    evaluator.dependOn(dependsOn.layout(file.key));
    const classes = file.code.classes.map((_, index) => evaluator.classAt(evaluator.moduleFrame(file), index));
    const isMixin = ({ parent }: ExternalValue): boolean => parent?.name?.endsWith('UserMixin') === true;
    const model = classes.find(
      (it) => !/Anonymous|Guest/.test(it.facts.name) && externalBases(evaluator, it).some(isMixin),
    );
    if (model) return instanceOf(model);
  }
  return undefined;
}
