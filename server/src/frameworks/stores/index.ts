import { type Call, callBack, type ExternalValue, is, known, stepsOf, symbolOf, UNKNOWN, type Value } from '../api';
import type { Framework } from '../framework';
import { option } from '../shared/values';

const MAX_MIDDLEWARE = 5;

/** What the hooks of Zustand and Pinia hand out, so that a call of an action finds it. */
export const stores: Framework = {
  name: 'stores',
  language: 'javascript',
  packages: ['zustand', 'pinia', '@pinia/nuxt'],
  /** An action that a selector picks is often only handed to a button. */
  onCall(call, tracer) {
    const isSelection = call.depth === 0 && is(call.callee, 'external') && call.callee.package === 'zustand';
    const action = isSelection && is(call.result, 'function') ? symbolOf(call.result) : undefined;
    const { owner, scope, line } = call.facts;
    if (action) tracer.links.push(['references', owner ?? call.file.scope(scope).owner, action, line, 'static']);
  },
  libraryResult(call, callee) {
    if (callee.package === 'zustand') return zustandResult(call, callee);
    if (callee.package === 'pinia' && callee.path === 'storeToRefs') return call.at(0);
    return callee.package === 'pinia' && callee.path === 'defineStore()' ? piniaStore(call, callee.call) : undefined;
  },
};

function zustandResult(call: Call, callee: ExternalValue): Value | undefined {
  const makers = stepsOf(callee).flatMap((step) => step.call ?? []);
  const state = stateOf(call, makers.at(-1)?.at(0), 0);
  if (!is(state, 'object') || (callee.name !== undefined && callee.name !== 'getState')) return undefined;
  const selector = call.at(0);
  if (selector === undefined) return state;
  return callBack(call, is(selector, 'external') ? selector.call?.at(0) : selector, [state]);
}

/** Middleware such as `persist` wraps the function that makes the state. */
function stateOf(call: Call, maker: Value | undefined, depth: number): Value {
  if (is(maker, 'external') && depth < MAX_MIDDLEWARE) return stateOf(call, maker.call?.at(0), depth + 1);
  return is(maker, 'function') ? known(callBack(call, maker, [UNKNOWN, UNKNOWN])) : UNKNOWN;
}

function piniaStore(call: Call, definition: Call | undefined): Value | undefined {
  const given = definition?.at(1) ?? definition?.at(0);
  if (is(given, 'function')) return callBack(call, given, []);
  const actions = option(call.evaluator, given, 'actions');
  return is(actions, 'object') ? { ...actions, get: (name) => actions.get(name) ?? UNKNOWN } : undefined;
}
