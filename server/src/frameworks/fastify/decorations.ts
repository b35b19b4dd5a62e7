import { type Call, type Evaluator, plainText } from '../api';
import type { Framework } from '../framework';
import { addAttachedCall, attach, pathFromHolder } from '../injection/context-objects';
import { FASTIFY_PACKAGES } from './routes';

const DECORATES = /^decorate(Request|Reply)?$/;
/** What the decorated objects are called. A plugin's parameter often has no type to go by. */
const HOLDER = /^(fastify|app|server|instance|request|req|reply)$/;

/** The `decorate` calls that the trace of a file has passed, by name. */
const traced = new WeakMap<Evaluator, Map<string, Call>>();

/** What one plugin puts on the instance with `decorate`, and another takes from it without an import. */
export const fastifyDecorations: Framework = {
  name: 'fastify decorations',
  language: 'javascript',
  packages: FASTIFY_PACKAGES,

  libraryMember: ({ evaluator, object }, name) =>
    object.package === 'fastify' && object.name === undefined ? traced.get(evaluator)?.get(name)?.at(1) : undefined,

  onCall(call, tracer) {
    const name = DECORATES.test(call.name ?? '') ? plainText(call.at(0)) : undefined;
    if (name !== undefined) traced.set(call.evaluator, (traced.get(call.evaluator) ?? new Map()).set(name, call));
    if (call.frame.caller) return;
    if (name !== undefined) attach(tracer, name, call.at(1) ?? null);
    const path = pathFromHolder(call, HOLDER);
    if (path) addAttachedCall(tracer, call, path.members);
  },
};
