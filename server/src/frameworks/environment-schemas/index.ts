import {
  type Call,
  type ExternalValue,
  is,
  isEnvironment,
  objectOf,
  type ObjectValue,
  stepsOf,
  UNKNOWN,
  type Value,
} from '../api';
import type { Framework } from '../framework';

/** Finds the rule that a schema has for one variable. */
type Rules = (name: string) => Value | undefined;

/** The environment as a validation library hands it back: each variable as configured, or else with its default. */
export const environmentSchemas: Framework = {
  name: 'environment schemas',
  language: 'javascript',
  libraryResult: validatedEnvironment,
};

function validatedEnvironment(call: Call, callee: ExternalValue): Value | undefined {
  switch (callee.package) {
    case 'zod':
    case 'joi':
    case '@hapi/joi': {
      if (!/^(parse|safeParse|validate)$/.test(callee.name ?? '') || !isEnvironment(call.at(0))) return undefined;
      const variables = variablesOf(call, rulesIn(callsIn(callee, /^(object|extend|keys)$/).map((it) => it.at(0))));
      return callee.name === 'parse'
        ? variables
        : resultHolding(callee.name === 'validate' ? 'value' : 'data', variables);
    }
    case 'envalid':
      return callee.name === 'cleanEnv' ? variablesOf(call, rulesIn([call.at(1)])) : undefined;
    case '@t3-oss/env-core':
    case '@t3-oss/env-nextjs':
    case '@t3-oss/env-nuxt': {
      const groups = ['server', 'client', 'shared'].map((group) => field(call.at(0), group));
      return callee.name === 'createEnv' ? variablesOf(call, rulesIn(groups)) : undefined;
    }
    case 'env-schema': {
      const schema = field(call.at(0), 'schema');
      const fluent: Rules = (name) =>
        callsIn(schema, /^prop$/)
          .find((it) => it.at(0) === name)
          ?.at(1);
      return schema === undefined
        ? undefined
        : variablesOf(call, is(schema, 'object') ? rulesIn([field(schema, 'properties')]) : fluent);
    }
    default:
      return undefined;
  }
}

function field(object: Value | undefined, name: string): Value | undefined {
  return is(object, 'object') ? object.get(name) : undefined;
}

/** The calls of these methods in a builder's chain, the last one first. */
function callsIn(chain: Value | undefined, methods: RegExp): Call[] {
  const steps = is(chain, 'external') ? stepsOf(chain).reverse() : [];
  return steps.flatMap(({ call, parent }) => (call && methods.test(parent?.name ?? '') ? [call] : []));
}

function rulesIn(shapes: (Value | undefined)[]): Rules {
  return (name) => shapes.map((shape) => field(shape, name)).find((rule) => rule !== undefined);
}

function resultHolding(name: string, variables: Value): ObjectValue {
  return { ...objectOf([[name, variables]]), get: (key) => (key === name ? variables : UNKNOWN) };
}

function variablesOf({ evaluator }: Call, rules: Rules): ObjectValue {
  const get = (name: string): Value => {
    const rule = rules(name);
    // What a transformation makes of the text is not known.
    if (callsIn(rule, /^(transform|pipe|custom)$/).length > 0) return UNKNOWN;
    const standard =
      callsIn(rule, /^default$/)[0]?.at(0) ?? field(is(rule, 'external') ? rule.call?.at(0) : rule, 'default');
    const value = evaluator.environment(name);
    return typeof value !== 'string' && typeof standard === 'string' ? standard : value;
  };
  return { kind: 'object', get, keys: () => [] };
}
