import { posix } from 'node:path';
import { folderOf } from '../../model/dependencies';
import {
  argumentList,
  type CodeFile,
  codeFileAt,
  type Evaluator,
  externalMember,
  externalRoot,
  externalStep,
  is,
  known,
  pathsUnder,
  type Value,
} from '../api';
import { isModelClass, modelRef } from './models';

const REGISTRY = /(^|\/)models\/index\.[cm]?[jt]s$/;
const LIBRARY = externalRoot('sequelize', 'sequelize');
const FACTORY_ARGUMENTS = [externalStep(LIBRARY, 'Sequelize<>', {}), externalMember(LIBRARY, 'DataTypes')];

/** `db.Order`, where `models/index.js` fills `db` from the files beside it, as Sequelize's command line writes it. */
export function registeredModel(
  { evaluator, file }: { evaluator: Evaluator; file: CodeFile },
  name: string,
): Value | undefined {
  if (!REGISTRY.test(file.path)) return undefined;
  const plain = (it: string): string =>
    it
      .replace(/\.model$|[-_]/gi, '')
      .replace(/s$/, '')
      .toLowerCase();
  const paths = pathsUnder(evaluator, file.repo, folderOf(file.path));
  const path = paths.find((it) => it !== file.path && plain(posix.parse(it).name) === plain(name));
  const own = path === undefined ? undefined : codeFileAt(evaluator, file.repo, path);
  const factory = own && known(evaluator.member({ kind: 'module', file: own }, 'default'));
  const model = is(factory, 'function') ? known(evaluator.invoke(factory, argumentList(FACTORY_ARGUMENTS))) : undefined;
  const isModel = is(model, 'class')
    ? isModelClass(evaluator, model)
    : is(model, 'external') && modelRef(model) !== undefined;
  return isModel ? model : undefined;
}
