import { type Call, type ExternalValue, is, known } from '../api';
import type { Framework } from '../framework';
import { addRequest, membersBefore } from '../shared/requests/findings';
import { firstCallOf, flattened, option, textsIn } from '../shared/values';

const TRPC_QUERY =
  /^(query|fetch|prefetch|ensureData|use(Suspense|Prefetch)?(Infinite)?Query|(infinite)?[qQ]ueryOptions|subscribe|useSubscription|subscriptionOptions)$/;
const TRPC_MUTATION = /^(mutate|useMutation|mutationOptions)$/;
/** `trpc.useQueries((t) => [t.users.list()])` calls the procedure itself. */
const IN_SEVERAL_QUERIES = /\.use(Suspense)?Queries\(\)=>[\w.]+$/;
const TRPC_CLIENTS = /^(@trpc\/(client|react-query|next|tanstack-react-query)|trpc-nuxt|trpc-sveltekit)$/;

/** `trpc.users.list.useQuery()`. */
export const trpcClient: Framework = {
  name: 'trpc client',
  language: 'javascript',
  packages: [TRPC_CLIENTS],
  onCall(call, tracer) {
    const callee = known(call.callee);
    if (!is(callee, 'external') || callee.name === undefined || !TRPC_CLIENTS.test(callee.package)) return;
    if (IN_SEVERAL_QUERIES.test(callee.path)) {
      const url = [...membersBefore(callee), callee.name].join('.');
      return addRequest(tracer, call, { url, method: 'GET', protocol: 'trpc', endpoint: endpointOf(callee) });
    }
    const method = TRPC_QUERY.test(callee.name) ? 'GET' : TRPC_MUTATION.test(callee.name) ? 'POST' : undefined;
    const names = method ? membersBefore(callee).filter((name, at) => at > 0 || name !== 'client') : [];
    if (names.length === 0) return;
    addRequest(tracer, call, { url: names.join('.'), method, protocol: 'trpc', endpoint: endpointOf(callee) });
  },
};

/** The known end of the URL that the client's link was given. */
function endpointOf(callee: ExternalValue): string | undefined {
  const creation = firstCallOf(callee);
  if (!creation) return undefined;
  const { evaluator } = creation;
  const links = flattened(option(evaluator, creation.at(0), 'links'));
  const urls = links.flatMap((link) =>
    is(link, 'external') ? (option(evaluator, link.call?.at(0), 'url') ?? []) : [],
  );
  const [url] = urls.flatMap((it) => textsIn(it));
  return url ? /(?<!\/)(\/[\w-]+)+$/.exec(url)?.[0] : endpointByType(creation);
}

/** `/admin` for `createTRPCReact<AdminRouter>()`, whose link is given later. It counts only if a router is served there. */
function endpointByType({ file, facts }: Call): string | undefined {
  const [type] = facts.typeArgs ?? [];
  const name = typeof type === 'object' && type?.kind === 'instance' ? file.lastNameOf(type.of) : undefined;
  return name?.endsWith('Router') ? `/${name.replace(/Router$/, '').toLowerCase()}` : undefined;
}
