import { is, known } from '../api';
import type { Framework } from '../framework';
import { addRequest, membersBefore } from '../shared/requests/findings';

const TRPC_QUERY =
  /^(query|fetch|prefetch|ensureData|use(Suspense|Prefetch)?(Infinite)?Query|(infinite)?[qQ]ueryOptions|subscribe|useSubscription|subscriptionOptions)$/;
const TRPC_MUTATION = /^(mutate|useMutation|mutationOptions)$/;
const TRPC_CLIENTS = /^(@trpc\/(client|react-query|next|tanstack-react-query)|trpc-nuxt|trpc-sveltekit)$/;

/** `trpc.users.list.useQuery()`. */
export const trpcClient: Framework = {
  name: 'trpc client',
  language: 'javascript',
  packages: [TRPC_CLIENTS],
  onCall(call, tracer) {
    const callee = known(call.callee);
    if (!is(callee, 'external') || callee.name === undefined || !TRPC_CLIENTS.test(callee.package)) return;
    const method = TRPC_QUERY.test(callee.name) ? 'GET' : TRPC_MUTATION.test(callee.name) ? 'POST' : undefined;
    const names = method ? membersBefore(callee).filter((name, at) => at > 0 || name !== 'client') : [];
    if (names.length) addRequest(tracer, call, { url: names.join('.'), method, protocol: 'trpc' });
  },
};
