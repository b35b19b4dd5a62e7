import { dependsOn } from '../../model/dependencies';
import { type Evaluator, instanceOf, is, known, type Value, withMembers } from '../api';
import type { Framework } from '../framework';
import { filesNamed } from '../shared/tables/reading/model-files';
import { BUILT_IN_USER, rowRelatedTo, userModel } from './relations';

const REQUEST = /(^|\.)(request|(Http)?Request<>)$/;
const SETS_UP_REQUEST = /(^|\/)(\w*middlewares?|decorators)(\/\w+)?\.py$/;
/** Django's and REST framework's own, and what is written in capitals. */
const OF_EVERY_REQUEST = /^(_|get_|is_|build_|[A-Z]+$|(method|path|body|session|headers|data|query_params|auth)$)/;

/** `request.user` is a row of the user model, and the request's other rows are those that middleware puts there. */
export const requestUser: Framework = {
  name: 'django user',
  language: 'python',
  packages: ['django'],

  parameterValue: ({ evaluator, frame }, index) =>
    frame.file.scope(frame.scope).parameters[index]?.name === 'request'
      ? withMembers((name) => onRequest(evaluator, name))
      : undefined,

  libraryMember: ({ evaluator, object }, name) => (REQUEST.test(object.path) ? onRequest(evaluator, name) : undefined),

  libraryResult: ({ evaluator }, { name }) => (name === 'get_user_model' ? userModel(evaluator) : undefined),
};

function onRequest(evaluator: Evaluator, name: string): Value | undefined {
  if (name === 'user') return rowOfUser(evaluator);
  return OF_EVERY_REQUEST.test(name) ? undefined : attachedObject(evaluator, name);
}

function rowOfUser(evaluator: Evaluator): Value {
  const model = userModel(evaluator);
  return model ? instanceOf(model) : withMembers((name) => rowRelatedTo(evaluator, BUILT_IN_USER, name));
}

const beingRead = new Set<string>();

function attachedObject(evaluator: Evaluator, name: string): Value | undefined {
  // Middleware may set a member from that very member.
  if (beingRead.has(name)) return undefined;
  beingRead.add(name);
  try {
    const values = filesNamed(evaluator, SETS_UP_REQUEST).flatMap((file) => {
      evaluator.dependOn(dependsOn.layout(file.key));
      const attached = file.code.attached?.filter(([it]) => it === name) ?? [];
      return attached.map(([, value, scope]) =>
        known(evaluator.evaluate(value, evaluator.moduleFrame(file).frameOf(scope))),
      );
    });
    const object = values.find((it) => is(it, 'instance'));
    return object && instanceOf(object.class);
  } finally {
    beingRead.delete(name);
  }
}
