import { type Call, type ExternalValue, instanceOf, is, known, layersOf, stepsOf, symbolOf, type Tracer } from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend } from '../shared/entries/findings';
import { callsIn, namesFromCaller, seenAlone } from '../shared/functions';
import { handlerNamedBy } from '../shared/rules/rule-values';
import { plainTextsIn } from '../shared/values';

const EMITTER_PACKAGE = /^(events|eventemitter[23]|mitt|emittery|tiny-emitter|nanoevents|socket\.io(-client)?)$/;
const LISTENS = /^(on|once|addListener|prependListener)$/;
const EMITS = /^(emit|emitAsync|emitWithAck)$/;
/** What streams and sockets say about themselves. */
const LIFECYCLE =
  /^(\*|error|close|end|finish|data|drain|exit|open|ready|(dis|re)?connect(ion|ing|_error)?|(new|remove)Listener)$/;

/** Node's `EventEmitter`, its lookalikes, and Socket.IO. */
export const emitters: Framework = {
  name: 'emitters',
  language: 'javascript',

  /** A wrapper that is told the event's name. */
  follows: (call, tracer) =>
    typeof call.at(0) === 'string' &&
    /^(on|once|emit|publish|subscribe|listen|dispatch|broadcast|notify)/.test(call.name ?? '') &&
    is(call.callee, 'function') &&
    callsIn(tracer, call.callee).some((inner) => emitterMethod(inner) !== undefined),

  onCall(call, tracer) {
    const callee = emitterMethod(call);
    if (!callee) return;
    const isEmit = EMITS.test(callee.name ?? '');
    const origin = tracer.originOf(call);
    const namesOf = (it: Call): string[] => plainTextsIn(it.at(0)).filter((name) => !LIFECYCLE.test(name));
    for (const name of isEmit ? namesFromCaller(call, namesOf) : namesOf(call)) {
      const event = { entry: 'event' as const, name, channel: channelOf(callee, isEmit, tracer) };
      if (isEmit) addSend(tracer, origin, event);
      else addEntry(tracer, origin, { ...event, framework: callee.package, ...handlerNamedBy('$2', call) });
    }
  },
};

function emitterMethod(call: Call): ExternalValue | undefined {
  const name = call.name ?? '';
  const callee = LISTENS.test(name) || EMITS.test(name) ? known(call.callee) : undefined;
  return is(callee, 'external') && EMITTER_PACKAGE.test(callee.package) ? callee : undefined;
}

/** What tells this emitter from others. Undefined where only its type is known. */
function channelOf(callee: ExternalValue, isEmit: boolean, tracer: Tracer): string | undefined {
  if (callee.package.startsWith('socket.io')) return (callee.package === 'socket.io') === isEmit ? 'client' : 'server';
  const steps = stepsOf(callee);
  const heir = steps.find((step) => step.heir)?.heir;
  // Inside its class an emitter is `this`, whichever object that is.
  if (heir)
    return symbolOf([...layersOf(tracer.evaluator, heir.kind === 'class' ? instanceOf(heir) : heir)].at(-1)?.class);
  const creation = steps.find((step) => step.call)?.call;
  // NestJS hands its one EventEmitter2 to listeners that do not name it.
  return creation && callee.package !== 'eventemitter2' ? tracer.identify(seenAlone(creation)) : undefined;
}
