import { type Call, is, known, type Tracer } from '../api';
import type { Framework } from '../framework';
import { addEntry, handledNames } from '../shared/entries/findings';
import { frameworkOfRules } from '../shared/rules/observer';
import { handlerNamedBy } from '../shared/rules/rule-values';
import { option } from '../shared/values';

const producers = frameworkOfRules({ name: 'kafka', language: 'javascript' }, [
  { call: 'kafkajs#send', sends: { kind: 'event', name: '$1.topic' } },
]);

/** A consumer names its topics in one call, and its handler in another. */
const consumers: Framework = {
  name: 'kafka',
  language: 'javascript',
  packages: ['kafkajs'],
  onCall(call, tracer) {
    if (!isConsumerCall(call, 'subscribe')) return;
    const given = option(call.evaluator, call.at(0), 'topics') ?? option(call.evaluator, call.at(0), 'topic');
    const topics = handledNames(tracer, call, 'event', given);
    const run = runOf(call, tracer);
    const handlers = run ? ['$1.eachMessage', '$1.eachBatch'].map((it) => handlerNamedBy(it, run)) : [];
    const handling = handlers.find(({ handler }) => handler);
    for (const name of topics) addEntry(tracer, call, { entry: 'event', name, framework: 'kafka', ...handling });
  },
};

function isConsumerCall(call: Call, method: string): boolean {
  const callee = call.name === method ? known(call.callee) : undefined;
  return is(callee, 'external') && callee.package === 'kafkajs';
}

function runOf({ file, frame, facts }: Call, { evaluator }: Tracer): Call | undefined {
  const holderOf = ({ callee }: Call['facts']): string =>
    JSON.stringify(typeof callee === 'object' && callee?.kind === 'member' ? callee.object : null);
  const runs = file.code.calls
    .map((_, index) => evaluator.callAt(frame, index))
    .filter((it) => isConsumerCall(it, 'run'));
  return runs.length === 1 ? runs[0] : runs.find((it) => holderOf(it.facts) === holderOf(facts));
}

export const kafka = [producers, consumers];
