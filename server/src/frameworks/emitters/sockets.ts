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
import { guardsWritten } from '../shared/guards/layers';
import type { GlobalGuardFinding } from '../shared/routing/findings';
import { writtenName } from '../shared/routing/handlers';

const CLIENT = externalRoot('socket.io-client', 'socket.io-client');

/** Socket.IO serves its own client, which a page then has as the global `io`. */
export const browserSockets: Framework = {
  name: 'socket.io client',
  language: 'javascript',
  packages: ['socket.io'],
  resultOf(call) {
    const connects =
      (call.name === 'io' || call.name === 'connect') &&
      /^io(\.connect)?$/.test(writtenName(call, call.facts.callee) ?? '');
    const isGlobal = connects && is(call.callee, 'external') && call.callee.package === '';
    return isGlobal ? externalStep(CLIENT, '()', { call }) : undefined;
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
