import type { NodeId } from '../../model/ids';
import { type Call, type ExternalValue, is, known, symbolOf, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { addEntry, addSends, handledNames } from '../shared/entries/findings';
import { decoratorCallsOf, functionOf } from '../shared/functions';
import { guardsOfDecorators } from '../shared/guards/layers';
import { handlerOf } from '../shared/routing/handlers';

const PACKAGES = /^(python-socketio|socketio|flask[-_]socketio)$/;
const LIFECYCLE = /^(\*|(dis)?connect|connect_error)$/;

/** python-socketio and Flask-SocketIO. Their channels are those of Socket.IO in scripts, so that both ends meet. */
export const pythonSockets: Framework = {
  name: 'socket.io',
  language: 'python',
  packages: [PACKAGES],

  onDecorated(handler, tracer) {
    const { decorators = [], owner } = handler.file.scope(handler.scope);
    for (const call of decoratorCallsOf(tracer, decorators, handler.closure)) {
      const method = socketMember(call.callee);
      if (method?.name === 'on') listen(tracer, method, namesGivenTo(call, tracer), symbolOf(handler));
    }
    // `@sio.event` takes the name of its function.
    const bare = tracer.evaluateAll(decorators, handler.closure).map(socketMember);
    for (const decorator of bare)
      if (decorator?.name === 'event') listen(tracer, decorator, owner.split('.').slice(-1), symbolOf(handler));
  },

  onCall(call, tracer) {
    const method = /^(on|on_event|emit|call)$/.test(call.name ?? '') ? socketMember(call.callee) : undefined;
    if (!method) return;
    if (call.name === 'emit' || call.name === 'call') {
      const channel = isOfClient(method) ? 'server' : 'client';
      return addSends(tracer, call, { entry: 'event', channel }, (it) => it.argument('event', 0));
    }
    const handler = handlerOf(call.argument('handler', 1));
    if (handler) listen(tracer, method, namesGivenTo(call, tracer), handler);
  },
};

function socketMember(value: Value): ExternalValue | undefined {
  const member = known(value);
  return is(member, 'external') && PACKAGES.test(member.package) ? member : undefined;
}

function isOfClient({ path }: ExternalValue): boolean {
  return /Client[(<]/.test(path);
}

function namesGivenTo(call: Call, tracer: Tracer): string[] {
  return handledNames(tracer, call, 'event', call.argument('event', 0));
}

function listen(tracer: Tracer, method: ExternalValue, names: string[], handler: NodeId | undefined): void {
  const code = functionOf(tracer, handler);
  const guards = code ? guardsOfDecorators(tracer, code) : [];
  const channel = isOfClient(method) ? 'client' : 'server';
  for (const name of names.filter((it) => !LIFECYCLE.test(it)))
    addEntry(tracer, undefined, { entry: 'event', name, framework: 'socket.io', channel, handler, guards });
}
