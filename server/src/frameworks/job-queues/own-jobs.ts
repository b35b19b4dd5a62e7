import { is, plainText } from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend } from '../shared/entries/findings';
import { type Literal, literalsLike } from '../shared/literals';
import { handlerOf } from '../shared/routing/handlers';
import { option } from '../shared/values';

const JOB_FILE = /job|task|queue|worker/i;
const HANDLER_KEYS = ['handler', 'run', 'process', 'execute'];
const SENDS = /^(trigger|enqueue|dispatch|schedule|queue|add|run|send|start)(Job|Task)$/;

/**
 * A project's own job system, whose providers are often too many layers away to follow. A definition with a name and a
 * handler, and a call that asks for a job of that name, count only together.
 */
export const ownJobs: Framework = {
  name: 'own jobs',
  language: 'javascript',

  onFile(tracer) {
    const { evaluator, file } = tracer;
    for (const definition of JOB_FILE.test(file.path) ? literalsLike(tracer, hasHandler) : []) {
      const setting = (key: string, of = definition): string | undefined => plainText(option(evaluator, of, key));
      const name =
        setting('name', option(evaluator, definition, 'trigger') ?? null) ?? setting('id') ?? setting('name');
      const handler = HANDLER_KEYS.map((key) => handlerOf(option(evaluator, definition, key))).find(Boolean);
      if (name !== undefined && handler)
        addEntry(tracer, undefined, {
          entry: 'job',
          name,
          framework: 'own jobs',
          handler,
          isGuess: true,
          needsMatch: true,
        });
    }
  },

  onCall(call, tracer) {
    if (call.depth > 0 || !SENDS.test(call.name ?? '')) return;
    const first = call.at(0);
    const name = plainText(is(first, 'object') ? first.get('name') : first);
    if (name !== undefined) addSend(tracer, call, { entry: 'job', name, isGuess: true, needsMatch: true });
  },
};

function hasHandler(literal: Literal): boolean {
  return (
    literal.kind === 'object' &&
    literal.properties.some(([key]) => typeof key === 'string' && HANDLER_KEYS.includes(key))
  );
}
