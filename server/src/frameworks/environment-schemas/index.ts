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
import { firstCallOf } from '../shared/values';
import { addVariable } from '../shared/variables';

/** Finds the rule that a schema has for one variable. */
type Rules = (name: string) => Value | undefined;

/** The environment as a validation library hands it back: each variable as configured, or else with its default. */
export const environmentSchemas: Framework = {
  name: 'environment schemas',
  language: 'javascript',
  libraryResult: validatedEnvironment,

  /** A variable lies where its rule is written. */
  onCall(call, tracer) {
    const { callee, name = '' } = call;
    const mayValidate = call.depth === 0 && is(callee, 'external') && VALIDATES.test(name);
    for (const shape of mayValidate ? (shapesOf(call, callee) ?? []) : []) {
      for (const variable of is(shape, 'object') ? shape.keys() : []) {
        const rule = field(shape, variable);
        const written = is(rule, 'external') ? firstCallOf(rule) : undefined;
        addVariable(
          tracer,
          variable,
          tracer.siteOf(written && written.file === call.file && written.depth === 0 ? written : call),
        );
      }
    }
  },
};

const VALIDATES = /^(parse|safeParse|validate|cleanEnv|createEnv)$/;

/** The objects that hold a rule for each variable, if this call checks the environment against them. */
function shapesOf(call: Call, callee: ExternalValue): (Value | undefined)[] | undefined {
  if (!VALIDATES.test(callee.name ?? '')) return undefined;
  switch (callee.package) {
    case 'zod':
    case 'joi':
    case '@hapi/joi':
      return isEnvironment(call.at(0)) ? callsIn(callee, /^(object|extend|keys)$/).map((it) => it.at(0)) : undefined;
    case 'envalid':
      return [call.at(1)];
    case '@t3-oss/env-core':
    case '@t3-oss/env-nextjs':
    case '@t3-oss/env-nuxt':
      return ['server', 'client', 'shared'].map((group) => field(call.at(0), group));
    default:
      return undefined;
  }
}

function validatedEnvironment(call: Call, callee: ExternalValue): Value | undefined {
  if (callee.package === 'env-schema') return checkedByJsonSchema(call);
  const shapes = shapesOf(call, callee);
  const variables = shapes && variablesOf(call, rulesIn(shapes));
  if (!variables || (callee.name !== 'validate' && callee.name !== 'safeParse')) return variables;
  return resultHolding(callee.name === 'validate' ? 'value' : 'data', variables);
}

function checkedByJsonSchema(call: Call): Value | undefined {
  const schema = field(call.at(0), 'schema');
  if (schema === undefined) return undefined;
  const fluent: Rules = (name) =>
    callsIn(schema, /^prop$/)
      .find((it) => it.at(0) === name)
      ?.at(1);
  return variablesOf(call, is(schema, 'object') ? rulesIn([field(schema, 'properties')]) : fluent);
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
