import { posix } from 'node:path';
import { type Call, is, keysOf, plainText, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { addAttachedCall, attachSymbol } from '../injection/context-objects';
import { symbolHolding } from '../shared/functions';
import { objectsWithKey } from '../shared/literals';
import { option, plainTextsIn } from '../shared/values';

/** These files are named for their part of a module, whose own name is their folder's. */
const PART_OF_MODULE = /^(index|actions)$/;

/** Vuex runs an action by its name. A module's namespace is taken to be the name of its file or folder. */
export const vuex: Framework = {
  name: 'vuex',
  language: 'javascript',
  packages: ['vuex', 'nuxt'],

  onFile(tracer) {
    const { evaluator, file } = tracer;
    const module: Value = { kind: 'module', file };
    const isInStore = /(^|\/)(store|vuex)\//.test(file.path);
    const exported = posix.parse(file.path).name === 'actions' ? [module, evaluator.member(module, 'default')] : [];
    const holders = [...objectsWithKey(tracer, ['actions']), ...(isInStore ? [module] : [])];
    const tables = [...holders.map((it) => option(evaluator, it, 'actions')), ...(isInStore ? exported : [])];
    for (const actions of tables) addActions(tracer, actions ?? null);
  },

  onCall(call, tracer) {
    for (const path of call.depth === 0 ? actionsAskedFor(call) : [])
      addAttachedCall(tracer, call, ['vuex', path.split('/').slice(-2).join('/')]);
  },
};

function addActions(tracer: Tracer, actions: Value): void {
  const { evaluator, file } = tracer;
  const { name: fileName, dir } = posix.parse(file.path);
  const namespace = PART_OF_MODULE.test(fileName) ? posix.basename(dir) : fileName;
  for (const name of keysOf(evaluator, actions)) {
    const action = evaluator.member(actions, name);
    const symbol = is(action, 'function') ? symbolHolding(action) : undefined;
    for (const path of [name, `${namespace}/${name}`]) attachSymbol(tracer, `vuex.${path}`, symbol);
  }
}

/** `dispatch('pots/add')`, and `mapActions('pots', ['add'])` with a list or with an object of new names. */
function actionsAskedFor(call: Call): string[] {
  if (call.name === 'dispatch') return plainTextsIn(call.at(0));
  if (call.name !== 'mapActions' || !is(call.callee, 'external') || call.callee.package !== 'vuex') return [];
  const namespace = call.count > 1 ? plainText(call.at(0)) : undefined;
  return mappedNames(call).map((name) => (namespace === undefined ? name : `${namespace}/${name}`));
}

/** What the last argument of a `mapActions` names, in Vuex as in Pinia. */
export function mappedNames(call: Call): string[] {
  const given = call.at(call.count - 1);
  return is(given, 'object') ? given.keys().flatMap((key) => plainTextsIn(given.get(key))) : plainTextsIn(given);
}
