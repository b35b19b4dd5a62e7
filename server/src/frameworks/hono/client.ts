import { isTestPath } from '../../languages/file-kinds';
import { is, known } from '../api';
import type { Framework } from '../framework';
import { addRequest, membersBefore } from '../shared/requests/findings';
import { firstCallOf } from '../shared/values';

/** `client.users[':id'].$get()`. */
export const honoClient: Framework = {
  name: 'hono client',
  language: 'javascript',
  packages: ['hono'],
  readsTests: true,
  onCall(call, tracer) {
    const callee = known(call.callee);
    if (!is(callee, 'external') || !/^hono\/(client|testing)$/.test(callee.module)) return;
    const method = /^\$(get|post|put|patch|delete)$/.exec(callee.name ?? '')?.[1];
    if (method === undefined) return;
    const segments = membersBefore(callee).map((name) => (name === 'index' ? '' : name.replace(/^:(\w+).*/, '{$1}')));
    // `testClient` is given the application, and no address.
    const base = callee.module === 'hono/client' ? firstCallOf(callee)?.at(0) : undefined;
    const isOptional = isTestPath(tracer.file.path) || undefined;
    addRequest(tracer, call, { url: `/${segments.join('/')}`, method, base, isOptional });
  },
};
