import { dependsOn } from '../../model/dependencies';
import { type Evaluator, externalBases, type ExternalValue, instanceOf, type Value } from '../api';
import type { Framework } from '../framework';
import { modelFiles } from '../shared/tables/reading/model-files';

const PACKAGES = /^flask[-_](login|security|security[-_]too|httpauth|user)$/;

/** `current_user` is a row of the model that has the library's `UserMixin`. */
export const currentUser: Framework = {
  name: 'flask user',
  language: 'python',
  packages: [PACKAGES],
  libraryMember: ({ evaluator, object }, name) =>
    name === 'current_user' && object.path === '' && PACKAGES.test(object.package) ? userOf(evaluator) : undefined,
  libraryResult: ({ evaluator }, callee) =>
    callee.name === 'current_user' && PACKAGES.test(callee.package) ? userOf(evaluator) : undefined,
};

function userOf(evaluator: Evaluator): Value | undefined {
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
