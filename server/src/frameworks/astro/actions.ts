import { is, keysOf, known, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend } from '../shared/entries/findings';
import { handlerOf } from '../shared/routing/handlers';
import { callNamed } from '../shared/values';

const ACTIONS_FILE = /(^|\/)src\/actions(\/index)?\.[jt]s$/;
const MAX_NESTING = 4;

/** The `server` object of `src/actions`, whose keys clients call through `actions`. */
export const astroActions: Framework = {
  name: 'astro',
  language: 'javascript',
  packages: ['astro'],

  onFile(tracer) {
    const { file, evaluator } = tracer;
    if (ACTIONS_FILE.test(file.path)) addActions(tracer, evaluator.member({ kind: 'module', file }, 'server'), []);
  },

  onCall(call, tracer) {
    const callee = known(call.callee);
    const path = is(callee, 'external') && callee.module === 'astro:actions' ? callee.path : '';
    const name = /^actions\.([\w.]+?)(\.orThrow)?$/.exec(path)?.[1];
    if (name !== undefined) addSend(tracer, call, { entry: 'action', name });
  },
};

function addActions(tracer: Tracer, value: Value, keys: string[]): void {
  const { evaluator } = tracer;
  const definition = callNamed(value, 'defineAction');
  if (definition) {
    const action = { name: keys.join('.'), handler: handlerOf(value), guardGroups: ['astro'] };
    return addEntry(tracer, definition, { entry: 'action', framework: 'astro', ...action });
  }
  for (const key of keys.length < MAX_NESTING ? keysOf(evaluator, value) : [])
    addActions(tracer, evaluator.member(value, key), [...keys, key]);
}
