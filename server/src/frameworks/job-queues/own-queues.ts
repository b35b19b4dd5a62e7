import type { Expr } from '../../model/code-facts';
import { type Call, definitionOf, is, plainText, type Value } from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend } from '../shared/entries/findings';
import { handlerOf } from '../shared/routing/handlers';
import { objectOf } from '../shared/tables/reading/chains';
import { option } from '../shared/values';

const MAKES_QUEUE = /Queue$/;
const STARTS_WORKER = /(runner|worker|consumer|processor)$/i;

/** A queue object that the project's own code makes from a name, and hands to its senders and to its worker. */
export const ownQueues: Framework = {
  name: 'own queues',
  language: 'javascript',

  onCall(call, tracer) {
    if (call.depth > 0) return;
    const { name: method = '', facts } = call;
    if (method === 'enqueue') {
      const name = queueNamed(call, objectOf(facts.callee));
      if (name !== undefined) addSend(tracer, call, { entry: 'job', name });
    } else if (STARTS_WORKER.test(method)) {
      const name = queueNamed(call, facts.args[0]);
      const handler = name === undefined ? undefined : handlerOf(workOf(call));
      if (name !== undefined && handler)
        addEntry(tracer, call, { entry: 'job', name, framework: 'own queues', handler });
    }
  },
};

/** `mail` for a constant that is `createQueue('mail')`. */
function queueNamed({ evaluator, frame: from }: Call, queue: Expr | undefined): string | undefined {
  const { expr, frame } = definitionOf(evaluator, queue ?? null, from);
  const maker = typeof expr === 'object' && expr?.kind === 'call' ? evaluator.callAt(frame, expr.index) : undefined;
  const isOwn = maker && MAKES_QUEUE.test(maker.name ?? '') && !is(maker.callee, 'external');
  return isOwn ? plainText(maker.at(0)) : undefined;
}

function workOf(call: Call): Value | undefined {
  const given = call.at(1);
  return option(call.evaluator, given, 'run') ?? option(call.evaluator, given, 'handler') ?? given;
}
