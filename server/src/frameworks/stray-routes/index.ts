import { type Call, is, known } from '../api';
import type { Framework } from '../framework';
import { decoratorCallsOf } from '../shared/functions';
import { addGap } from '../shared/gaps';
import { flattened } from '../shared/values';

const REGISTERS = /^(get|post|put|patch|delete|all|route|ws|websocket)$/;
/** The runtime, clients that take a callback, and mock servers. */
const SERVES_NOTHING = /^(|jquery|request|superagent|msw|miragejs|nock|pretender)$/;

/** Calls that look like a route's registration. The assembly keeps as gaps those that no framework took for one. */
export const strayRoutes: Framework = {
  name: 'stray routes',
  language: 'any',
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
