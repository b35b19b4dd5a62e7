import { codeFileAt, type Evaluator, instanceOf, is, pathsUnder, plainText, type Value } from '../api';
import type { Framework } from '../framework';
import { settingsModule } from './settings';

const REQUEST = /(^|\.)(request|(Http)?Request<>)$/;

/** `request.user` is a row of the model that `AUTH_USER_MODEL` names, as is what `get_user_model()` makes. */
export const requestUser: Framework = {
  name: 'django user',
  language: 'python',
  packages: ['django'],

  parameterValue({ evaluator, frame }, index) {
    if (frame.file.scope(frame.scope).parameters[index]?.name !== 'request') return undefined;
    const get = (name: string): Value | undefined => (name === 'user' ? rowOfUser(evaluator) : undefined);
    return { kind: 'unknown', added: { kind: 'object', get, keys: () => [] } };
  },

  libraryMember: ({ evaluator, object }, name) =>
    name === 'user' && REQUEST.test(object.path) ? rowOfUser(evaluator) : undefined,

  libraryResult: ({ evaluator }, { name }) => (name === 'get_user_model' ? userModel(evaluator) : undefined),
};

function rowOfUser(evaluator: Evaluator): Value | undefined {
  const model = userModel(evaluator);
  return is(model, 'class') ? instanceOf(model) : undefined;
}

function userModel(evaluator: Evaluator): Value | undefined {
  const [app, name] = plainText(evaluator.member(settingsModule(evaluator), 'AUTH_USER_MODEL'))?.split('.') ?? [];
  if (name === undefined) return undefined;
  const { repo } = evaluator.home;
  const endings = [`/${app}/models.py`, `/${app}/models/__init__.py`];
  const path = pathsUnder(evaluator, repo, '').find((it) => endings.some((ending) => `/${it}`.endsWith(ending)));
  const file = path === undefined ? undefined : codeFileAt(evaluator, repo, path);
  const model = file && evaluator.member({ kind: 'module', file }, name);
  return is(model, 'class') ? model : undefined;
}
