import type { Guard } from '../../model/surface';
import {
  type Call,
  callBack,
  externalMember,
  externalRoot,
  type ExternalValue,
  is,
  keysOf,
  known,
  objectOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend } from '../shared/entries/findings';
import { describeGuard } from '../shared/guards/describe';
import { guardsAmong } from '../shared/guards/layers';
import { handlerOf } from '../shared/routing/handlers';
import { fromColonSyntax, fromTanStackSyntax } from '../shared/routing/patterns';
import { builderCalls } from '../shared/routing/procedures';
import { addEndpoint, httpMethod } from '../shared/routing/routers';
import { callNamed, flattened, option, plainTextsIn } from '../shared/values';

const PACKAGE = /^@tanstack\/(\w+-)?start$/;
const framework = 'tanstack-start';

/** Server functions, and the `server.handlers` of a file route. */
export const tanstackStart: Framework = {
  name: framework,
  language: 'javascript',
  packages: [PACKAGE],

  onCall(call, tracer) {
    const callee = known(call.callee);
    if (call.depth > 0 || !is(callee, 'external')) return;
    if (callee.path === 'createFileRoute()') readServerRoute(call, callee, tracer);
    else if (/^createServerFn\(.*\.handler$/.test(callee.path)) readServerFunction(call, callee, tracer);
    else if (/^createServerFn\(.*\.handler\(\)$/.test(callee.path)) addCaller(call, tracer);
  },

  libraryResult: (call, { name }) => (name === 'useServerFn' ? call.at(0) : undefined),
};

function readServerRoute(call: Call, { call: creation }: ExternalValue, tracer: Tracer): void {
  const { evaluator } = tracer;
  const server = option(evaluator, call.at(0), 'server');
  const written = option(evaluator, server, 'handlers') ?? null;
  const handlers = is(written, 'function') ? givenToCreateHandlers(call, written) : written;
  const path = fromColonSyntax(fromTanStackSyntax(plainTextsIn(creation?.at(0)).join()));
  for (const method of keysOf(evaluator, handlers)) {
    const entry = evaluator.member(handlers, method);
    const middleware = [server, entry].map((it) => option(evaluator, it, 'middleware'));
    addEndpoint(tracer, {
      framework,
      method: httpMethod(method),
      path,
      at: tracer.locate(call.file, call.facts.line),
      handler: handlerOf(option(evaluator, entry, 'handler') ?? entry),
      middleware: [],
      guards: middleware.flatMap((it) => guardsOfMiddleware(tracer, it)),
    });
  }
}

/** `handlers: ({ createHandlers }) => createHandlers({ … })`. */
function givenToCreateHandlers(call: Call, factory: Value): Value {
  const helpers = objectOf([['createHandlers', externalMember(externalRoot(framework, framework), 'createHandlers')]]);
  return callNamed(known(callBack(call, factory, [helpers])), 'createHandlers')?.at(0) ?? null;
}

function readServerFunction(call: Call, builder: ExternalValue, tracer: Tracer): void {
  const handler = handlerOf(call.at(0));
  const name = call.facts.owner;
  const guards = builderCalls(builder, 'middleware').flatMap((it) => guardsOfMiddleware(tracer, it.at(0)));
  if (name) addEntry(tracer, call, { entry: 'action', name, framework, handler, guards, channel: call.file.key });
}

function addCaller(call: Call, tracer: Tracer): void {
  const made = is(call.callee, 'external') ? call.callee.call : undefined;
  const name = made?.facts.owner;
  if (made && name) addSend(tracer, call, { entry: 'action', name, channel: made.file.key });
}

/** Each is `createMiddleware().server(check)`. */
function guardsOfMiddleware(tracer: Tracer, list: Value | undefined): Guard[] {
  return flattened(list).flatMap((middleware) => {
    const check = callNamed(middleware, 'server');
    const refuses = check !== undefined && guardsAmong(tracer, check.at(0)).length > 0;
    return refuses ? describeGuard(check.facts.owner ?? 'middleware', check.at(0) ?? null) : [];
  });
}
