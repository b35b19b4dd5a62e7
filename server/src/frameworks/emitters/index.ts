import {
  type Call,
  type ExternalValue,
  instanceOf,
  is,
  known,
  layersOf,
  plainText,
  stepsOf,
  symbolOf,
  type Tracer,
} from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend, addSends, entryNamesIn } from '../shared/entries/findings';
import { callsIn, seenAlone } from '../shared/functions';
import { noteDeclaration } from '../shared/gaps';
import { handsOverUntyped } from '../shared/handed-values';
import { writtenName } from '../shared/routing/handlers';
import { handlerNamedBy } from '../shared/rules/rule-values';
import { computedNameOf, handedNames } from '../shared/tables/reading/handed';
import { plainTextsIn } from '../shared/values';
import { pythonSockets } from './python-sockets';
import { namespaceOf, readSocketMiddleware, unimportedSockets } from './sockets';

const EMITTER_PACKAGE = /^(events|eventemitter[23]|mitt|emittery|tiny-emitter|nanoevents|socket\.io(-client)?)$/;
const LISTENS = /^(on|once|addListener|prependListener)$/;
const EMITS = /^(emit|emitAsync|emitWithAck)$/;
const NAMED_LIKE_BUS = /(event|emitter|bus|hub|pubsub|mediator|dispatcher|socket)s?$/i;
/** What streams and sockets say about themselves. */
const LIFECYCLE =
  /^(\*|error|close|end|finish|data|drain|exit|open|ready|(dis|re)?connect(ion|ing|_error)?|(new|remove)Listener)$/;

const takesName = computedNameOf(LISTENS, EMITS);

/** Node's `EventEmitter`, its lookalikes, and Socket.IO. */
const listening: Framework = {
  name: 'emitters',
  language: 'javascript',

  /** A wrapper that is told the event's name, by this call or an earlier one. */
  follows(call, tracer) {
    const { callee } = call;
    if (handsOverUntyped(call, (name) => name === 'socket.io')) return 'alone';
    if (!is(callee, 'function') || handedNames(call, takesName).length === 0) return false;
    return callsIn(tracer, callee).some((inner) => emitterMethod(inner) !== undefined);
  },

  onCall(call, tracer) {
    readSocketMiddleware(call, tracer);
    const callee = emitterMethod(call);
    if (!callee) return guessByName(call, tracer);
    const isEmit = EMITS.test(callee.name ?? '');
    if (LIFECYCLE.test(plainText(call.at(0)) ?? '')) return;
    const event = { entry: 'event' as const, channel: channelOf(callee, isEmit, tracer) };
    if (isEmit) return addSends(tracer, call, event, (it) => it.at(0));
    const names = entryNamesIn(call.at(0));
    // Only what arrives on a socket has no sender in the code to say that it is missing.
    if (callee.package === 'socket.io') noteDeclaration(tracer, call, 'event', names.length > 0);
    for (const name of names.filter((it) => !LIFECYCLE.test(it)))
      addEntry(tracer, tracer.originOf(call), {
        ...event,
        name,
        framework: callee.package,
        guardGroups: callee.package === 'socket.io' ? [namespaceOf(callee)] : undefined,
        ...handlerNamedBy('$2', call),
      });
  },
};

export const emitters = [listening, unimportedSockets, pythonSockets];

/**
 * An emitter that is handed around untyped, or that the project wrote itself. What it sends or hears counts only where
 * the other end has that name too.
 */
function guessByName(call: Call, tracer: Tracer): void {
  const { name: method = '' } = call;
  const isEmit = EMITS.test(method) || /^(publish|callHook)$/.test(method);
  if (call.depth > 0 || !(isEmit || LISTENS.test(method) || /^(subscribe|hook)$/.test(method))) return;
  const callee = known(call.callee);
  const ownClass = is(callee, 'function') ? callee.file.scope(callee.scope).owner.split('.')[0] : undefined;
  const isBus = [holderOf(call), ownClass].some((it) => NAMED_LIKE_BUS.test(it ?? ''));
  // Nitro and Nuxt have `hookable` under this name.
  const isHookable = /hook$/i.test(method) && holderOf(call) === 'hooks';
  if (!isHookable && (!isBus || is(callee, 'external') || call.alternatives.length > 0)) return;
  for (const name of plainTextsIn(call.at(0)).filter((it) => !LIFECYCLE.test(it))) {
    const guess = { entry: 'event', name, isGuess: true, needsMatch: true } as const;
    if (isEmit) addSend(tracer, call, guess);
    else addEntry(tracer, call, { ...guess, framework: 'events', ...handlerNamedBy('$2', call) });
  }
}

/** `socket` for `socket.emit`, and `getSocket` for `getSocket().emit`. */
function holderOf(call: Call): string | undefined {
  return call.receiverName || writtenName(call, call.facts.callee)?.split('.').at(-2);
}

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
