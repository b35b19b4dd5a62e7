import { remembered } from '../../model/list-map';
import {
  type Call,
  callBack,
  enclosingCall,
  type ExternalValue,
  is,
  itemsOf,
  known,
  type ObjectValue,
  stepsOf,
  symbolOf,
  UNKNOWN,
  type Value,
} from '../api';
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
  parameterValue({ evaluator, frame }, index) {
    const call =
      index === 0 && frame.file.scope(frame.scope).callback?.position === 0
        ? enclosingCall(evaluator, frame)
        : undefined;
    return call?.name?.startsWith('use') ? stateSelectedBy(call) : undefined;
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
  if (callee.package === 'zustand')
    return callee.name === undefined && call.count > 0 ? functionsAmong(call.result) : [];
  const useStore = callee.package === 'pinia' && callee.path === 'mapActions' ? call.at(0) : undefined;
  const store = is(useStore, 'external') ? piniaStore(call, useStore.call) : undefined;
  return store === undefined ? [] : mappedNames(call).map((name) => evaluator.member(store, name));
}

/** A selector gives one thing, or a list or an object of several. */
function functionsAmong(picked: Value): Value[] {
  const parts = is(picked, 'object') ? picked.keys().map((key) => picked.get(key) ?? null) : itemsOf(picked);
  return [picked, ...parts].filter((it) => is(it, 'function'));
}

/** A large store is spread from dozens of slices, and each of its hooks' calls would put them together again. */
const stateByMaker = new WeakMap<Call, Value>();

function stateBehind(store: ExternalValue): ObjectValue | undefined {
  const maker = stepsOf(store).findLast(({ call }) => call)?.call;
  const state = maker && remembered(stateByMaker, maker, () => stateOf(maker, maker.at(0), 0));
  return is(state, 'object') ? state : undefined;
}

/** What the selector in `useCart((state) => state.total)` is handed. */
function stateSelectedBy(call: Call): Value | undefined {
  const { callee } = call;
  const isHook = is(callee, 'external') && callee.package === 'zustand' && callee.name === undefined;
  return isHook ? stateBehind(callee) : undefined;
}

function zustandResult(call: Call, callee: ExternalValue): Value | undefined {
  const state = callee.name === undefined || callee.name === 'getState' ? stateBehind(callee) : undefined;
  const selector = state && call.at(0);
  if (!state || selector === undefined) return state;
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
