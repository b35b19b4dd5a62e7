import { is } from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend } from '../shared/entries/findings';
import { exportedHandler } from '../shared/routing/exported-handlers';
import { handlerOf, writtenName } from '../shared/routing/handlers';

const CONSUMER = 'queue';
const BACKGROUND_HANDLERS = [CONSUMER, 'scheduled'];
const SENDS_TO_BINDING = /(^|\.)env\.[A-Z][A-Z\d_]*\.send(Batch)?$/;

/** A Worker takes the messages of all its queues in one handler, and all its schedules in another. */
export const cloudflare: Framework = {
  name: 'cloudflare',
  language: 'javascript',
  packages: ['wrangler', '@cloudflare/workers-types'],

  onFile(tracer) {
    const worker = exportedHandler(tracer, 'default')?.value;
    if (!is(worker, 'object')) return;
    for (const name of BACKGROUND_HANDLERS) {
      const handler = handlerOf(worker.get(name));
      if (handler) addEntry(tracer, undefined, { entry: 'job', name, framework: 'cloudflare', handler });
    }
  },

  /** Which Worker consumes a binding's queue is up to the deployment, so the link is a guess. */
  onCall(call, tracer) {
    if (call.name?.startsWith('send') && SENDS_TO_BINDING.test(writtenName(call, call.facts.callee) ?? ''))
      addSend(tracer, call, { entry: 'job', name: CONSUMER, isGuess: true, needsMatch: true });
  },
};
