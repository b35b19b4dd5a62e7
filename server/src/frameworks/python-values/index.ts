import { type Call, environmentResult, is, objectOf, plainText, type Value } from '../api';
import type { Framework } from '../framework';
import { isDataclass, isSettings } from '../shared/python-classes';
import { callNamed } from '../shared/values';
import { passedByDecorator } from './decorator-arguments';

const READS_SETTINGS = /^(decouple config|(environ|environs) (Env\(\)|env)(\.str)?|starlette (config\.)?Config\(\))$/;

/** Where Python's programs keep their texts: in settings with a default, and in the fields of a dataclass. */
export const pythonValues: Framework = {
  name: 'python values',
  language: 'python',
  resultOf: dataclassMadeBy,
  parameterValue: ({ evaluator, frame }, index) => passedByDecorator(evaluator, frame, index),

  libraryResult(call, callee) {
    const hasDefault =
      READS_SETTINGS.test(`${callee.package} ${callee.path}`) && typeof call.argument('default', 1) === 'string';
    return hasDefault ? environmentResult(call) : undefined;
  },

  inheritedMember({ evaluator, instance, declared }) {
    const given = plainText(callNamed(declared, 'Field')?.argument('default', 0));
    return given !== undefined && isSettings(evaluator, instance) ? given : undefined;
  },
};

/** Only texts and functions are put into its fields. For an object, the field's type says which method a call names. */
function dataclassMadeBy(call: Call): Value | undefined {
  const { callee } = call;
  if (!is(callee, 'class') || callee.facts.extends.length > 0 || !isDataclass(callee)) return undefined;
  const given = callee.facts.members
    .filter(({ kind, typeText }) => kind === 'field' && typeText !== undefined)
    .map(({ name }, at): [string, Value] => [name, call.argument(name, at) ?? null])
    .filter(([, value]) => typeof value === 'string' || is(value, 'function'));
  return { kind: 'instance', class: callee, creation: call, added: objectOf(given) };
}
