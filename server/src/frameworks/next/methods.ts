import { type FunctionValue, is, optionsOf, type Value } from '../api';

export const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];
const MAX_WRAPPERS = 4;

/** The methods that a `pages/api` handler tests for, if it answers 405 to the others. Otherwise it serves any. */
export function servedMethods(handler: Value): string[] {
  const tested = functionsIn(handler, 0).flatMap(testedMethods);
  const methods = METHODS.filter((method) => tested.includes(method));
  return methods.some((method) => method !== 'OPTIONS') ? methods : ['ANY'];
}

/** The function itself, and those that wrappers such as `withSession(handler)` were given. */
function functionsIn(value: Value, depth: number): FunctionValue[] {
  return (depth > MAX_WRAPPERS ? [] : optionsOf(value)).flatMap((it) => {
    const wrapper = is(it, 'external') ? it.call : is(it, 'function') ? it.closure.caller : undefined;
    const wrapped = wrapper?.args.flatMap((argument) => functionsIn(argument, depth + 1)) ?? [];
    return is(it, 'function') ? [it, ...wrapped] : wrapped;
  });
}

function testedMethods({ file, scope }: FunctionValue): string[] {
  const { calls, compared = [] } = file.scope(scope);
  const refusesOthers = calls
    .flatMap((index) => file.code.calls[index]?.args ?? [])
    .some((it) => typeof it === 'object' && it?.kind === 'constant' && it.value === 405);
  return refusesOthers ? compared.filter(([name]) => name === 'method').map(([, word]) => word) : [];
}
