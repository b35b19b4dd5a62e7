import { splitSymbolId } from '../../model/ids';
import { declarationOf } from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend } from '../shared/entries/findings';
import { exportedHandler } from '../shared/routing/exported-handlers';

const REMOTE_FILE = /\.remote\.[jt]s$/;

/** Each export of a `.remote.ts` file can be called from the browser. */
export const remoteFunctions: Framework = {
  name: 'sveltekit',
  language: 'javascript',
  packages: ['@sveltejs/kit'],

  onFile(tracer) {
    const { file } = tracer;
    for (const name of REMOTE_FILE.test(file.path) ? file.exports.keys() : []) {
      const { handler, guards } = (name.startsWith('type:') ? undefined : exportedHandler(tracer, name)) ?? {};
      const place = { framework: 'sveltekit', guardGroups: ['sveltekit'], channel: file.key };
      if (handler) addEntry(tracer, undefined, { entry: 'action', name, handler, guards, ...place });
    }
  },

  onCall(call, tracer) {
    const isImported = call.depth === 0 && typeof call.facts.callee === 'number';
    const declared = isImported ? declarationOf(call.evaluator, call.facts.callee, call.frame) : undefined;
    const { key = '', qualifiedName: name } = splitSymbolId(declared ?? '') ?? {};
    if (name !== undefined && REMOTE_FILE.test(key) && key !== call.file.key)
      addSend(tracer, call, { entry: 'action', name, channel: key });
  },
};
