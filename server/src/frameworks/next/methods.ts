import { type Evaluator, type FunctionValue, is, optionsOf, type Value } from '../api';
import { callsIn } from '../shared/functions';
import { METHODS } from '../shared/routing/exported-handlers';
import { refusesMethod } from '../shared/routing/handlers';
import { option, plainTextsIn } from '../shared/values';

const MAX_WRAPPERS = 4;

/**
 * The methods that a `pages/api` handler serves, each with a function of its own where it is made from a table of them.
 * Otherwise they are those that it tests for, if it answers 405 to the others, or else any.
 */
export function servedMethods(evaluator: Evaluator, handler: Value): [method: string, own?: Value][] {
  const table = [...methodTable(evaluator, handler, 0), ...connectedMethods(handler)];
  if (table.length > 0) return table;
  const tested = functionsIn(handler, 0).flatMap((it) => testedMethods(evaluator, it));
  const methods = METHODS.filter((method) => tested.includes(method));
  return methods.some((method) => method !== 'OPTIONS') ? methods.map((method) => [method]) : [['ANY']];
}

/** `byMethod({ GET: list, POST: create })`, also inside further wrappers. */
function methodTable(evaluator: Evaluator, value: Value, depth: number): [string, Value][] {
  if (is(value, 'object')) {
    const names = value.keys().filter((name) => METHODS.includes(name.toUpperCase()));
    return names.map((name) => [name.toUpperCase(), handlerIn(evaluator, value.get(name))]);
  }
  const wrapper = is(value, 'external') ? value.call : is(value, 'function') ? value.closure.caller : undefined;
  return depth > MAX_WRAPPERS ? [] : (wrapper?.args.flatMap((it) => methodTable(evaluator, it, depth + 1)) ?? []);
}

/** A table may hold `import('./_post')` for a handler. */
function handlerIn(evaluator: Evaluator, entry: Value | undefined): Value {
  return option(evaluator, entry, 'default') ?? entry ?? null;
}

/** The verbs that were called on next-connect's router, in the file that exports its handler. */
function connectedMethods(handler: Value): [string, Value][] {
  const made = is(handler, 'external') && handler.package === 'next-connect' ? handler.call : undefined;
  const calls = made?.file.code.calls.map((_, index) => made.evaluator.callAt(made.frame, index)) ?? [];
  return calls.flatMap((call): [string, Value][] => {
    const method = call.name?.toUpperCase() ?? '';
    const isVerb = METHODS.includes(method) && is(call.callee, 'external') && call.callee.package === 'next-connect';
    return isVerb ? [[method, call.at(call.count - 1) ?? null]] : [];
  });
}

/** The function itself, and those that wrappers such as `withSession(handler)` were given. */
function functionsIn(value: Value, depth: number): FunctionValue[] {
  return (depth > MAX_WRAPPERS ? [] : optionsOf(value)).flatMap((it) => {
    const wrapper = is(it, 'external') ? it.call : is(it, 'function') ? it.closure.caller : undefined;
    const wrapped = wrapper?.args.flatMap((argument) => functionsIn(argument, depth + 1)) ?? [];
    return is(it, 'function') ? [it, ...wrapped] : wrapped;
  });
}

function testedMethods(evaluator: Evaluator, handler: FunctionValue): string[] {
  const { file, scope } = handler;
  const { calls, compared = [] } = file.scope(scope);
  if (!calls.some((index) => refusesMethod(file, file.code.calls[index]))) return [];
  const lists = callsIn({ evaluator }, handler).filter(
    ({ name, facts }) => name === 'includes' && file.lastNameOf(facts.args[0] ?? null) === 'method',
  );
  return [
    ...compared.filter(([name]) => name === 'method').map(([, word]) => word),
    ...lists.flatMap(({ receiver }) => plainTextsIn(receiver)),
  ];
}
