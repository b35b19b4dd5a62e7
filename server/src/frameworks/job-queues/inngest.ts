import { type Call, is, plainText, stepsOf, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend } from '../shared/entries/findings';
import { namesFromCaller } from '../shared/functions';
import { noteDeclaration } from '../shared/gaps';
import { handlerNamedBy } from '../shared/rules/rule-values';
import { callNamed, flattened, option, plainTextsIn } from '../shared/values';

const framework = 'inngest';

/** The name in `{ event }` or `{ name }`, or that of the `eventType()` which the value comes from. */
function eventNames(call: Call, value: Value | undefined, key: string): string[] {
  return flattened(value).flatMap((it) => {
    if (is(it, 'external')) return stepsOf(it).flatMap((step) => plainTextsIn(callNamed(step, 'eventType')?.at(0)));
    const given = option(call.evaluator, it, key);
    return is(given, 'external') ? eventNames(call, given, key) : plainTextsIn(given);
  });
}

/** Version 4 has the triggers among the options, and version 3 after them. */
function addFunction(call: Call, tracer: Tracer): void {
  const { evaluator } = call;
  const triggers = call.count > 2 ? call.at(1) : option(evaluator, call.at(0), 'triggers');
  const handling = { framework, ...handlerNamedBy('$last', call) };
  const events = eventNames(call, triggers, 'event');
  for (const name of events) addEntry(tracer, call, { entry: 'event', name, ...handling });
  const isScheduled = flattened(triggers).some((it) => option(evaluator, it, 'cron') ?? callNamed(it, 'cron'));
  const name = plainText(option(evaluator, call.at(0), 'id'));
  if (triggers) noteDeclaration(tracer, call, 'event', events.length > 0 || isScheduled);
  if (isScheduled && name !== undefined) addEntry(tracer, call, { entry: 'job', name, ...handling });
}

export const inngest: Framework = {
  name: framework,
  language: 'javascript',
  packages: [framework],

  follows: (call) => /send|emit|dispatch|publish|trigger/i.test(call.name ?? ''),

  onCall(call, tracer) {
    const isClients = (): boolean => is(call.callee, 'external') && call.callee.package === framework;
    if (call.name === 'createFunction' && isClients()) addFunction(call, tracer);
    // A function is handed its `step`, so only the name tells.
    const isStep = call.name === 'sendEvent' && call.count === 2;
    if (!isStep && !(call.name === 'send' && isClients())) return;
    const sentBy = (it: Call): string[] => eventNames(it, it.at(isStep ? 1 : 0), 'name');
    for (const name of namesFromCaller(call, sentBy))
      addSend(tracer, tracer.originOf(call), { entry: 'event', name, needsMatch: isStep || undefined });
  },
};
