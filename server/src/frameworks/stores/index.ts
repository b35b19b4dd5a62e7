import { type Call, callBack, type ExternalValue, is, known, stepsOf, symbolOf, UNKNOWN, type Value } from '../api';
import type { Framework } from '../framework';
import { option } from '../shared/values';
import { ngrx } from './ngrx';
import { mappedNames, vuex } from './vuex';

const MAX_MIDDLEWARE = 5;

/** What the hooks of Zustand and Pinia hand out, so that a call of an action finds it. */
const hooks: Framework = {
  name: 'stores',
  language: 'javascript',
  packages: ['zustand', 'pinia', '@pinia/nuxt'],
  onCall(call, tracer) {
    const { owner, scope, line } = call.facts;
    for (const action of call.depth === 0 ? actionsPickedBy(call).flatMap((it) => symbolOf(it) ?? []) : [])
      tracer.links.push(['references', owner ?? call.file.scope(scope).owner, action, line, 'static']);
  },
  libraryResult(call, callee) {
    if (callee.package === 'zustand') return zustandResult(call, callee);
    if (callee.package === 'pinia' && callee.path === 'storeToRefs') return call.at(0);
    return callee.package === 'pinia' && callee.path === 'defineStore()' ? piniaStore(call, callee.call) : undefined;
  },
};

export const stores: Framework[] = [hooks, vuex, ngrx];

/** An action that a selector or `mapActions` picks is often only handed to a button. */
function actionsPickedBy(call: Call): Value[] {
  const { callee, evaluator } = call;
  if (!is(callee, 'external')) return [];
  if (callee.package === 'zustand') return is(call.result, 'function') ? [call.result] : [];
  const useStore = callee.package === 'pinia' && callee.path === 'mapActions' ? call.at(0) : undefined;
  const store = is(useStore, 'external') ? piniaStore(call, useStore.call) : undefined;
  return store === undefined ? [] : mappedNames(call).map((name) => evaluator.member(store, name));
}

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
