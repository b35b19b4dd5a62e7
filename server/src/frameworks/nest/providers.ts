import {
  type Call,
  instanceOf,
  invoke,
  is,
  known,
  type ObjectValue,
  plainText,
  symbolOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { addAttachedCall, attachMethods } from '../injection/context-objects';
import { decoratorCallsOf } from '../shared/functions';
import { objectsWithKey } from '../shared/literals';
import { injectedAs, injectedWith } from '../shared/tables/reading/classes';

const CQRS = '@nestjs/cqrs';

/** What Nest picks at run time: the class that is provided for a token, and the handler of a command, query or event. */
export const nestProviders: Framework = {
  name: 'nest providers',
  language: 'javascript',
  packages: [/^@nestjs\//],

  onFile(tracer) {
    for (const provider of providersIn(tracer)) {
      const provided = known(provider.get('useClass') ?? provider.get('useExisting') ?? null);
      const token = tokenOf(provider.get('provide'));
      if (token === undefined) continue;
      const factory = known(provider.get('useFactory') ?? null);
      const made = is(factory, 'function') ? invoke(tracer.evaluator, factory) : provider.get('useValue');
      attachMethods(tracer, token, is(provided, 'class') ? instanceOf(provided) : (made ?? null));
    }
  },

  onClass(handler, tracer) {
    for (const { callee, args } of decoratorCallsOf(tracer, handler.facts.decorators, handler.closure)) {
      if (!is(callee, 'external') || callee.package !== CQRS) continue;
      for (const token of args.flatMap((it) => tokenOf(it) ?? [])) attachMethods(tracer, token, instanceOf(handler));
    }
  },

  onCall(call, tracer) {
    if (call.depth > 0 || call.name === undefined) return;
    const ofFunction = tokenOf(injectedAs(call, call.facts.callee, 'Inject'));
    if (ofFunction !== undefined) return addAttachedCall(tracer, call, [ofFunction]);
    const message = messageOf(call);
    const token = tokenOf(message ?? injectedWith(call, 'Inject') ?? abstractClassOf(call));
    const method = message && call.name !== 'execute' ? 'handle' : call.name;
    if (token !== undefined) addAttachedCall(tracer, call, [token, method]);
  },
};

export function providersIn(tracer: Tracer): ObjectValue[] {
  return objectsWithKey(tracer, ['provide']).filter((it) => is(it, 'object'));
}

/** An abstract class is its own token, and what is provided for it need not extend it. */
function abstractClassOf({ callee, receiver }: Call): Value | undefined {
  if (!is(callee, 'function') || !is(receiver, 'instance') || receiver.class.facts.isInterface) return undefined;
  const { calls, returns } = callee.file.scope(callee.scope);
  return calls.length + returns.length === 0 ? receiver.class : undefined;
}

/** The class of what a bus is given, or an aggregate applies. */
function messageOf(call: Call): Value | undefined {
  const isSent =
    /^(execute|publish|apply)$/.test(call.name ?? '') && is(call.callee, 'external') && call.callee.package === CQRS;
  const message = isSent ? known(call.at(0) ?? null) : undefined;
  return is(message, 'instance') ? message.class : undefined;
}

/** A text, a class, or `Symbol('name')`. */
function tokenOf(value: Value | undefined): string | undefined {
  const name = symbolOf(value) ?? plainText(is(value, 'external') ? value.call?.at(0) : value);
  return name && `provider ${name}`;
}
