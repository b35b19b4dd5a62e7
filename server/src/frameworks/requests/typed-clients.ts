import { type ExternalValue, is, known, stepsOf } from '../../graph/evaluator/values';
import type { Framework } from '../framework';
import { addRequest } from './findings';

const TRPC_QUERY =
  /^(query|fetch|prefetch|ensureData|use(Suspense|Prefetch)?(Infinite)?Query|(infinite)?[qQ]ueryOptions|subscribe|useSubscription|subscriptionOptions)$/;
const TRPC_MUTATION = /^(mutate|useMutation|mutationOptions)$/;
const TRPC_CLIENTS = /^(@trpc\/(client|react-query|next|tanstack-react-query)|trpc-nuxt|trpc-sveltekit)$/;

/** Clients on which the path is a chain of members: tRPC's `trpc.users.list.useQuery()`, Hono's `client.users.$get()`. */
export const typedClients: Framework = {
  name: 'typed clients',
  language: 'javascript',
  packages: [TRPC_CLIENTS, 'hono'],

  onCall(call, tracer) {
    const callee = known(call.callee);
    if (!is(callee, 'external') || callee.name === undefined) return;
    if (TRPC_CLIENTS.test(callee.package)) {
      const method = TRPC_QUERY.test(callee.name) ? 'GET' : TRPC_MUTATION.test(callee.name) ? 'POST' : undefined;
      const names = method ? chainOf(callee).filter((name, at) => at > 0 || name !== 'client') : [];
      if (names.length) addRequest(tracer, call, { url: names.join('.'), method, protocol: 'trpc' });
    } else if (callee.module === 'hono/client' && /^\$(get|post|put|patch|delete)$/.test(callee.name)) {
      const segments = chainOf(callee).map((name) => (name === 'index' ? '' : name.replace(/^:(\w+).*/, '{$1}')));
      const base = stepsOf(callee)
        .find((step) => step.call)
        ?.call?.at(0);
      addRequest(tracer, call, { url: `/${segments.join('/')}`, method: callee.name.slice(1), base });
    }
  },
};

/** The members between the last call and the method. */
function chainOf(callee: ExternalValue): string[] {
  const steps = stepsOf(callee).slice(0, -1);
  return steps.slice(steps.findLastIndex(({ name }) => name === undefined) + 1).map(({ name = '' }) => name);
}
