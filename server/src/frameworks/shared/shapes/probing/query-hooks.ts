import { arrayOf, type Call, callBack, is, objectOf, UNKNOWN, type Value } from '../../../api';
import { option } from '../../values';
import { asRef, callableFor, probeIn } from './probes';

const QUERY_HOOK = /^((use|create|inject)(Suspense|Lazy)?(Infinite)?(Query|Mutation|AsyncData|SWR\w*)|useRequest)$/;
/** The hooks of react-use and VueUse that run a function or a promise, with the member that holds its result. */
const HOLDERS = new Map([
  ['useAsync', 'value'],
  ['useAsyncState', 'state'],
]);

/** What a hook gives that runs a request, or a client's method that does the same outside a component. */
export function hookResult(hook: Call): Value | undefined {
  const { name = '' } = hook;
  if (QUERY_HOOK.test(name)) return queryResult(hook);
  if (/^use(Suspense)?Queries$/.test(name)) return queriesResult(hook);
  if (/^(fetchQuery|ensureQueryData)$/.test(name)) return fetchedBy(hook);
  const holder = HOLDERS.get(name);
  const held = holder && asRef(fetchedBy(hook) ?? probeIn(hook.at(0)));
  return holder && held ? objectOf([[holder, held]]) : undefined;
}

/** An infinite query holds one reply for each page. */
export function pagesOf({ name = '' }: Call, reply: Value): Value {
  if (!name.includes('Infinite')) return reply;
  const pages = arrayOf([], reply);
  return name.includes('SWR') ? pages : objectOf([['pages', pages]]);
}

function settingsOf(hook: Call, name: string, given: readonly Value[]): Value[] {
  return given.flatMap((it) =>
    is(it, 'object') && it.keys().includes(name) ? [option(hook.evaluator, it, name) ?? null] : [],
  );
}

/** `given` describes the query: the hook's arguments, or one of its list. */
export function fetchedBy(hook: Call, given: readonly Value[] = hook.args): Value | undefined {
  const fetchers = [...settingsOf(hook, 'queryFn', given), ...settingsOf(hook, 'mutationFn', given), ...given];
  const fetcher = fetchers.find((it) => is(it, 'function'));
  return probeIn(callBack(hook, fetcher, []));
}

function queryResult(hook: Call, given: readonly Value[] = hook.args): Value | undefined {
  const reply = fetchedBy(hook, given);
  if (reply === undefined) return undefined;
  const [reshape] = [...settingsOf(hook, 'select', given), ...settingsOf(hook, 'transform', given)];
  const fetched = pagesOf(hook, reply);
  const run = callableFor(hook.evaluator, reply) ?? UNKNOWN;
  return objectOf([
    ['data', reshape === undefined ? fetched : callBack(hook, reshape, [fetched])],
    ...['mutate', 'mutateAsync', 'trigger', 'runAsync'].map((name) => [name, run] as const),
  ]);
}

/** A result for each of `queries`, unless `combine` makes something else of them. */
function queriesResult(hook: Call): Value | undefined {
  const [queries] = settingsOf(hook, 'queries', hook.args);
  if (!is(queries, 'array') || settingsOf(hook, 'combine', hook.args).length > 0) return undefined;
  const resultOf = (query: Value): Value => queryResult(hook, [query]) ?? UNKNOWN;
  return arrayOf(queries.items.map(resultOf), queries.rest === undefined ? undefined : resultOf(queries.rest));
}
