import { type Call, is, known } from '../api';
import type { Framework } from '../framework';
import { decoratorCallsOf, functionOf } from '../shared/functions';
import { addGap, addGapAt } from '../shared/gaps';
import { exportedHandler, METHODS } from '../shared/routing/exported-handlers';
import { flattened } from '../shared/values';

const REGISTERS = /^(get|post|put|patch|delete|all|route|ws|websocket)$/;
/** The runtime, clients that take a callback, and mock servers. */
const SERVES_NOTHING = /^(|jquery|request|superagent|msw|miragejs|nock|pretender)$/;

/**
 * Calls that look like a route's registration, and exports that are named for a method. The assembly keeps as gaps those
 * that no framework took for a route.
 */
export const strayRoutes: Framework = {
  name: 'stray routes',
  language: 'any',
  onFile(tracer) {
    for (const method of METHODS.filter((it) => tracer.file.exports.has(it))) {
      const { handler, at } = exportedHandler(tracer, method) ?? {};
      if (handler && at && functionOf(tracer, handler))
        addGapAt(tracer, 'route', method, tracer.file, at.line, handler);
    }
  },
  onCall(call, tracer) {
    if (takesPath(call) && is(flattened(call.at(call.count - 1)).at(-1), 'function'))
      addGap(tracer, call, { kind: 'route' });
  },
  onDecorated({ file, scope, closure }, tracer) {
    for (const call of decoratorCallsOf(tracer, file.scope(scope).decorators, closure))
      if (takesPath(call)) addGap(tracer, call, { kind: 'route' });
  },
};

function takesPath(call: Call): boolean {
  const [path] = call.facts.args;
  if (call.depth > 0 || typeof path !== 'string' || !path.startsWith('/') || !REGISTERS.test(call.name ?? ''))
    return false;
  const callee = known(call.callee);
  return is(callee, 'external') ? !SERVES_NOTHING.test(callee.package) : is(callee, 'unknown');
}
