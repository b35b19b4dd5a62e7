import { type Call, is, stepsOf, type Value } from '../../api';
import { flattened, option, plainTextsIn } from '../values';
import type { InputField } from './object-schemas';

/** express-validator checks a missing field as an empty text, which these refuse. */
const REFUSES_NOTHING =
  /^(exists|notEmpty|is(Array|Boolean|Date|Decimal|Email|Float|ISO8601|Int|MongoId|Numeric|Object|String|StrongPassword|URL|UUID))$/;
const MAY_SKIP = /^(optional|if|default|replace|customSanitizer)$/;

/** The fields of a body that a route's chains of express-validator name, also in a list or behind a wrapper. */
export function fieldsOfChains(registration: readonly Call[]): InputField[] {
  const middleware = registration.flatMap(({ args }) => args.flatMap((it) => flattened(it)));
  const wrapped = middleware.flatMap((it) => (is(it, 'function') ? (it.closure.caller?.args ?? []) : []));
  return [...middleware, ...wrapped.flatMap((it) => flattened(it))]
    .flatMap(fieldsOfChain)
    .filter(({ names: [name = ''] }) => /^[\w-]+$/.test(name));
}

function fieldsOfChain(chain: Value): InputField[] {
  if (!is(chain, 'external') || chain.package !== 'express-validator') return [];
  const [start, ...rest] = stepsOf(chain).flatMap(({ call, parent }) =>
    call ? { call, method: parent?.name ?? '' } : [],
  );
  if (start?.method === 'checkSchema') return fieldsOfSchema(start.call);
  if (start?.method !== 'body') return [];
  const methods = rest.map(({ method }) => method);
  const hasMinimum = rest.some(
    ({ method, call }) => method === 'isLength' && Number(option(call.evaluator, call.at(0), 'min')) > 0,
  );
  const isDemanded = methods.includes('not') ? methods.join().includes('not,isEmpty') : hasMinimum || demands(methods);
  const isRequired = isDemanded && !methods.some((it) => MAY_SKIP.test(it));
  return plainTextsIn(start.call.at(0)).map((name) => ({ names: [name], isRequired }));
}

function fieldsOfSchema(call: Call): InputField[] {
  const schema = call.at(0);
  return (is(schema, 'object') ? schema.keys() : []).flatMap((name) => {
    const rules = option(call.evaluator, schema, name);
    if (!is(rules, 'object')) return [];
    const places = plainTextsIn(rules.get('in') ?? call.at(1));
    const isRequired = demands(rules.keys()) && !rules.keys().some((it) => MAY_SKIP.test(it));
    return places.every((it) => it === 'body') ? { names: [name], isRequired } : [];
  });
}

function demands(validators: readonly string[]): boolean {
  return validators.some((it) => REFUSES_NOTHING.test(it));
}
