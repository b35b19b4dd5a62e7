import { type Guard } from '../../model/surface';
import { type Call, type FunctionValue, is, known, plainText, type Tracer } from '../api';
import type { Framework } from '../framework';
import { decoratorCallsOf, functionOf } from '../shared/functions';
import { addGap, addGapAt } from '../shared/gaps';
import { guardsOfArguments, guardsOfDecorators } from '../shared/guards/layers';
import { exportedHandler, METHODS } from '../shared/routing/exported-handlers';
import { handlerOf, writtenName } from '../shared/routing/handlers';
import { NODE_ROUTER_PACKAGES } from '../shared/routing/node-routers';
import { passesOn } from '../shared/routing/own-middleware';
import { methodsOf } from '../shared/routing/python-endpoints';
import { chainOf } from '../shared/tables/reading/chains';
import { flattened, option } from '../shared/values';
import { readDecoratedController } from './decorated-controllers';
import { addLikelyRoute } from './likely-route';

const REGISTERS = /^(get|post|put|patch|delete|all|route|ws|websocket)$/;
const ADDS_HANDLER = /^(add(Route|Endpoint|Handler|Method)?|method|endpoint|handle)$/;
const SERVER_NAME = /(^|\.)(server|router|api|rpc)\.\w+$/i;
const REQUEST_PARAMETER = /^_?(req|request|ctx|c|context)$/;
/** The runtime, clients that take a callback, and mock servers. */
const SERVES_NOTHING = /^(|jquery|request|superagent|msw|miragejs|nock|pretender)$/;
/** Set in another file, as in `global.app = express()`. */
const GLOBAL_ROUTER = /^(app|router|server)\.\w+$/;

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
    if (registersWithUnknownServer(call)) addGap(tracer, call, { kind: 'route' });
    const handler = takesPath(call) ? flattened(call.at(call.count - 1)).at(-1) : undefined;
    if (!is(handler, 'function')) return;
    const { parameters } = handler.file.scope(handler.scope);
    const isMiddleware = /\*\w*\}?$/.test(plainText(call.at(0)) ?? '') && parameters.at(-1)?.name === 'next';
    if (isMiddleware || (call.name === 'all' && passesOn(tracer, handler))) return;
    addGap(tracer, call, { kind: 'route' });
    const [first] = parameters;
    if (REQUEST_PARAMETER.test(first?.name ?? '') && call.name !== 'route')
      addRouteOf(
        tracer,
        call,
        handler,
        [call.name ?? ''],
        [...guardsOfRouter(tracer, call), ...guardsOfArguments(tracer, call, 1, handler)],
      );
  },
  onClass: readDecoratedController,
  onDecorated(handler, tracer) {
    for (const call of decoratorCallsOf(tracer, handler.file.scope(handler.scope).decorators, handler.closure)) {
      if (!takesPath(call)) continue;
      addGap(tracer, call, { kind: 'route' });
      addRouteOf(tracer, call, handler, methodsOf(call), guardsOfDecorators(tracer, handler));
    }
  },
};

/** What the unknown router was made with: `groups.create(requireAdmin)`. */
function guardsOfRouter(tracer: Tracer, registration: Call): Guard[] {
  const maker = chainOf(registration).findLast(({ name = '' }) => !REGISTERS.test(name));
  return maker ? guardsOfArguments(tracer, maker, 0, undefined) : [];
}

function addRouteOf(tracer: Tracer, call: Call, handler: FunctionValue, methods: string[], guards: Guard[]): void {
  addLikelyRoute(tracer, call, { methods, path: plainText(call.at(0)) ?? '', handler: handlerOf(handler), guards });
}

/** `server.add(definition, { handler })`, on an object of a package that no framework reads. */
function registersWithUnknownServer(call: Call): boolean {
  if (
    call.depth > 0 ||
    !ADDS_HANDLER.test(call.name ?? '') ||
    !SERVER_NAME.test(writtenName(call, call.facts.callee) ?? '')
  )
    return false;
  const callee = known(call.callee);
  if (!is(callee, 'external') || callee.package === '' || NODE_ROUTER_PACKAGES.test(callee.package)) return false;
  return call.args.some((it) => is(it, 'function') || is(option(call.evaluator, it, 'handler'), 'function'));
}

function takesPath(call: Call): boolean {
  const [path] = call.facts.args;
  if (call.depth > 0 || typeof path !== 'string' || !path.startsWith('/') || !REGISTERS.test(call.name ?? ''))
    return false;
  const callee = known(call.callee);
  if (!is(callee, 'external')) return is(callee, 'unknown');
  return !SERVES_NOTHING.test(callee.package) || GLOBAL_ROUTER.test(callee.path);
}
