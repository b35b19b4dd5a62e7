import { type Call, HOLE, is, known, type Value } from '../api';
import type { Framework } from '../framework';
import { describeGuard } from '../shared/guards/describe';
import { handlerAt } from '../shared/routing/handlers';
import { addEndpoint } from '../shared/routing/routers';
import { firstCallOf, option, textsIn } from '../shared/values';

/** A server of the `ws` package takes connections on its one path, or else on any. */
export const websockets: Framework = {
  name: 'ws',
  language: 'javascript',
  packages: ['ws'],

  onCall(call, tracer) {
    const creation = call.name === 'on' && call.facts.args[0] === 'connection' ? serverOf(call) : undefined;
    if (!creation) return;
    const setting = (name: string): Value | undefined => option(call.evaluator, creation.at(0), name);
    const verify = setting('verifyClient');
    const given = textsIn(setting('path'));
    // With `noServer`, another server decides which requests are handed over.
    const fallback = setting('noServer') === true ? `/${HOLE}` : '/*';
    for (const path of given.length > 0 ? given : [fallback])
      addEndpoint(tracer, {
        framework: 'ws',
        method: 'WS',
        path,
        at: tracer.locate(call.file, call.facts.line),
        handler: handlerAt(call, 1),
        middleware: [],
        guards: is(verify, 'function') ? [describeGuard('verifyClient', verify)] : [],
      });
  },
};

function serverOf(call: Call): Call | undefined {
  const server = known(call.receiver ?? null);
  if (!is(server, 'external') || server.package !== 'ws') return undefined;
  return firstCallOf(server, /^(WebSocket)?Server$/);
}
