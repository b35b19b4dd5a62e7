import { attachedBy, type CodeFile, type Evaluator, type Frame, instanceOf, is, type Value, withMembers } from '../api';
import type { Framework } from '../framework';
import { filesNamed } from '../shared/files-named';
import { BUILT_IN_USER, rowRelatedTo, userModel } from './relations';

const REQUEST = /(^|\.)(request|(Http)?Request<>)$/;
/** Django's and REST framework's own, and what is written in capitals. */
const OF_EVERY_REQUEST = /^(_|get_|is_|build_|[A-Z]+$|(method|path|body|session|headers|data|query_params|auth)$)/;

/** `request.user` is a row of the user model, and the request's other rows are those that middleware or a decorator puts there. */
export const requestUser: Framework = {
  name: 'django user',
  language: 'python',
  packages: ['django'],

  parameterValue: ({ evaluator, frame }, index) =>
    frame.file.scope(frame.scope).parameters[index]?.name === 'request'
      ? withMembers((name) => onRequest(evaluator, name, frame))
      : undefined,

  libraryMember: ({ evaluator, object }, name) => (REQUEST.test(object.path) ? onRequest(evaluator, name) : undefined),

  libraryResult: ({ evaluator }, { name }) => (name === 'get_user_model' ? userModel(evaluator) : undefined),
};

function onRequest(evaluator: Evaluator, name: string, view?: Frame): Value | undefined {
  if (name === 'user') return rowOfUser(evaluator);
  return OF_EVERY_REQUEST.test(name) ? undefined : attachedObject(evaluator, name, view);
}

function rowOfUser(evaluator: Evaluator): Value {
  const model = userModel(evaluator);
  return model ? instanceOf(model) : withMembers((name) => rowRelatedTo(evaluator, BUILT_IN_USER, name));
}

function filesOfDecorators(evaluator: Evaluator, { file, scope, parent }: Frame): CodeFile[] {
  const decorators = parent ? (file.scope(scope).decorators ?? []).map((it) => evaluator.evaluate(it, parent)) : [];
  return decorators.flatMap((it) => (is(it, 'function') ? it.file : []));
}

function attachedObject(evaluator: Evaluator, name: string, view: Frame | undefined): Value | undefined {
  const files = [...(view ? filesOfDecorators(evaluator, view) : []), ...filesNamed(evaluator, 'middleware')];
  return files.map((file) => attachedBy(evaluator, file, name)).find((it) => it !== undefined);
}
