import { is, known, stepsOf } from '../api';
import type { Framework } from '../framework';
import { addRequest, membersBefore } from '../shared/requests/findings';

/** `client.users[':id'].$get()`. */
export const honoClient: Framework = {
  name: 'hono client',
  language: 'javascript',
  packages: ['hono'],
  onCall(call, tracer) {
    const callee = known(call.callee);
    if (!is(callee, 'external') || callee.module !== 'hono/client') return;
    const method = /^\$(get|post|put|patch|delete)$/.exec(callee.name ?? '')?.[1];
    if (method === undefined) return;
    const segments = membersBefore(callee).map((name) => (name === 'index' ? '' : name.replace(/^:(\w+).*/, '{$1}')));
    const creation = stepsOf(callee).find((step) => step.call)?.call;
    addRequest(tracer, call, { url: `/${segments.join('/')}`, method, base: creation?.at(0) });
  },
};
