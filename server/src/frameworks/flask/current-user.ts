import { dependsOn } from '../../model/dependencies';
import {
  codeFileAt,
  type Evaluator,
  externalBases,
  type ExternalValue,
  instanceOf,
  pathsUnder,
  type Value,
} from '../api';
import type { Framework } from '../framework';

const PACKAGES = /^flask[-_](login|security|security[-_]too|httpauth|user)$/;
const MAY_DECLARE_USER = /(^|\/)(models?|users?|db|database)(\/[^/]+)?\.py$|(^|\/)app\.py$/;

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
  const { repo } = evaluator.home;
  const paths = pathsUnder(evaluator, repo, '').filter((path) => MAY_DECLARE_USER.test(path));
  for (const file of paths.flatMap((path) => codeFileAt(evaluator, repo, path) ?? [])) {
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
