import { arrayOf, type Call, callBack, is, isProbe, objectOf, UNKNOWN, type Value } from '../../../api';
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

/** For a library's hook that makes the request itself. Undefined where its `data` simply is the reply, as the probe's is. */
export function requestingHookResult(hook: Call, probe: Value): Value | undefined {
  const { name = '', evaluator } = hook;
  const reply = evaluator.member(probe, 'data');
  const run = callableFor(evaluator, reply) ?? UNKNOWN;
  const [select] = settingsOf(hook, 'select', hook.args);
  // tRPC's, which are handed to a hook of TanStack's.
  if (/^((infiniteQ|q)uery|mutation)Options$/.test(name))
    return objectOf([['queryFn', run], ...(select === undefined ? [] : [['select', select] as const])]);
  if (!name.startsWith('use')) return undefined;
  // RTK Query's give what starts the request, and then its state.
  if (/^use(Lazy\w+Query|\w+Mutation)$/.test(name) && isOf(hook, /^@reduxjs\//))
    return arrayOf([callableFor(evaluator, probe) ?? UNKNOWN, probe]);
  const fetched = pagesOf(hook, reply);
  const data = select === undefined ? fetched : callBack(hook, select, [fetched]);
  if (name.startsWith('useSuspense') && isOf(hook, /^@trpc\//)) return arrayOf([data, objectOf([['data', data]])]);
  return data === reply ? undefined : objectOf([['data', data]]);
}

function isOf({ callee }: Call, library: RegExp): boolean {
  return is(callee, 'external') && library.test(callee.package);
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
  const run = fetchers.find((it) => isProbe(it) && it.name === 'unwrap');
  if (isProbe(run)) return run.parent;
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
  // tRPC's takes a function that makes the requests.
  if (is(hook.at(0), 'function')) return callBack(hook, hook.at(0), [UNKNOWN]);
  const [queries] = settingsOf(hook, 'queries', hook.args);
  if (!is(queries, 'array') || settingsOf(hook, 'combine', hook.args).length > 0) return undefined;
  const resultOf = (query: Value): Value => queryResult(hook, [query]) ?? UNKNOWN;
  return arrayOf(queries.items.map(resultOf), queries.rest === undefined ? undefined : resultOf(queries.rest));
}
