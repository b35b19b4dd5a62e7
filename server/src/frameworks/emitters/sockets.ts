import { isComponentFile } from '../../languages/file-kinds';
import {
  type Call,
  externalRoot,
  externalStep,
  type ExternalValue,
  is,
  known,
  plainText,
  stepsOf,
  type Tracer,
} from '../api';
import type { Framework } from '../framework';
import { addSend } from '../shared/entries/findings';
import { guardsWritten } from '../shared/guards/layers';
import type { GlobalGuardFinding } from '../shared/routing/findings';
import { writtenName } from '../shared/routing/handlers';

const CLIENT = externalRoot('socket.io-client', 'socket.io-client');

const SERVER = externalStep(externalRoot('socket.io', 'socket.io'), 'Server<>', {});
const SERVER_NAME = /^(io|socket\.?io)$/i;

/** Socket.IO with no import: the global `io` that its server gives a page, and the server that is kept on an application. */
export const unimportedSockets: Framework = {
  name: 'socket.io by name',
  language: 'javascript',
  packages: ['socket.io'],
  libraryMember: ({ object }, name) =>
    SERVER_NAME.test(name) && /^(express|koa|fastify)$/.test(object.package) ? SERVER : undefined,
  resultOf(call) {
    if (call.name === 'get' && call.receiverName === 'app' && SERVER_NAME.test(plainText(call.at(0)) ?? ''))
      return SERVER;
    const connects =
      (call.name === 'io' || call.name === 'connect') &&
      /^io(\.connect)?$/.test(writtenName(call, call.facts.callee) ?? '');
    const isGlobal = connects && is(call.callee, 'external') && call.callee.package === '';
    return isGlobal ? externalStep(CLIENT, '()', { call }) : undefined;
  },
  /** A server hands its connections around under any name. Such a send counts only where a client listens for it. */
  onCall(call, tracer) {
    const isUntyped = call.name === 'emit' && call.receiver !== undefined && is(known(call.callee), 'unknown');
    const name = isUntyped && call.depth === 0 && !isComponentFile(call.file.path) ? plainText(call.at(0)) : undefined;
    if (name) addSend(tracer, call, { entry: 'event', name, channel: 'client', isGuess: true, needsMatch: true });
  },
};

/** Middleware holds for its own namespace alone. */
export function namespaceOf(method: ExternalValue): string {
  const opening = stepsOf(method).find(({ call }) => call?.name === 'of')?.call;
  return `socket.io ${opening ? plainText(opening.at(0)) : '/'}`;
}

export function readSocketMiddleware(call: Call, tracer: Tracer): void {
  const callee = call.name === 'use' ? known(call.callee) : undefined;
  if (!is(callee, 'external') || callee.package !== 'socket.io') return;
  const guards = guardsWritten(tracer, call.facts.args, call.frame);
  if (guards.length > 0)
    tracer.emit<GlobalGuardFinding>({ kind: 'global-guard', group: namespaceOf(callee), repo: call.file.repo, guards });
}
