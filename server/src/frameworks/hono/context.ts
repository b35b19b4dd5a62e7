import { dependsOn } from '../../model/dependencies';
import { type Evaluator, type ExternalValue, is, plainText, UNKNOWN, type Value } from '../api';
import type { Framework } from '../framework';
import { callsIn } from '../shared/functions';
import { firstCallOf } from '../shared/values';

/** `c.var.name` and `c.get('name')`: what the application's type declares, or what its middleware sets. */
export const honoContext: Framework = {
  name: 'hono context',
  language: 'javascript',
  packages: ['hono'],
  libraryMember: ({ evaluator, object }, name) =>
    object.name === 'var' ? variable(evaluator, object.parent, name) : undefined,
  libraryResult: (call, { name, parent }) =>
    name === 'get' ? variable(call.evaluator, parent, plainText(call.at(0))) : undefined,
};

function variable(
  evaluator: Evaluator,
  context: ExternalValue | undefined,
  name: string | undefined,
): Value | undefined {
  if (!context?.parameter || !context.package.includes('hono') || name === undefined) return undefined;
  const creation = firstCallOf(context);
  if (!creation) return undefined;
  const declared = evaluator.member(evaluator.member(creation.typeArgs[0], 'Variables'), name);
  if (declared !== null && declared !== UNKNOWN) return declared;
  const { file, frame } = creation;
  evaluator.dependOn(dependsOn.layout(file.key));
  const uses = file.code.calls.map((_, index) => evaluator.callAt(frame, index)).filter((it) => it.name === 'use');
  const middleware = uses.flatMap(({ args }) => args.map((it) => (is(it, 'external') ? it.call?.at(0) : it)));
  const calls = middleware.flatMap((it) => (is(it, 'function') ? callsIn({ evaluator }, it) : []));
  return calls.find((it) => it.name === 'set' && it.at(0) === name)?.at(1);
}
