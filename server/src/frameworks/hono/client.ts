import { is, known } from '../api';
import type { Framework } from '../framework';
import { addRequest, membersBefore } from '../shared/requests/findings';
import { firstCallOf } from '../shared/values';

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
    const creation = firstCallOf(callee);
    addRequest(tracer, call, { url: `/${segments.join('/')}`, method, base: creation?.at(0) });
  },
};
