import { type Call, choice, type ExternalValue, is, joinTexts, optionsOf, stepsOf, UNKNOWN, type Value } from '../api';
import type { Request } from '../shared/requests/findings';
import { calledBack, firstCallOf, option, textsIn } from '../shared/values';

/** Where the AI SDK's hooks post, unless they are told. */
const AI_ENDPOINTS: Record<string, string | undefined> = { useChat: '/api/chat', useCompletion: '/api/completion' };

/** The request of a UI library's hook, which is told a URL in a way of its own. */
export function hookRequest(call: Call, hook: ExternalValue): Request | undefined {
  if (hook.package === 'swr') return swrRequest(call, hook);
  if (/^@tanstack\/\w+-query$|^react-query$/.test(hook.package)) return keyRequest(call, hook);
  if (/^(ai|@ai-sdk\/(react|vue|svelte))$/.test(hook.package)) return aiRequest(call, hook);
  if (hook.package === '@vueuse/core') return vueUseRequest(call, hook);
  if (hook.module === '@vercel/blob/client' && hook.name === 'upload')
    return { url: option(call.evaluator, call.at(2), 'handleUploadUrl'), method: 'POST' };
  return hook.path === 'useFetcher().load' ? { url: call.at(0), method: undefined, isOptional: true } : undefined;
}

function resultOrSelf(call: Call, value: Value | undefined): Value {
  return calledBack(call, value, [UNKNOWN, UNKNOWN]) ?? null;
}

function urlInKey(key: Value): Value {
  if (is(key, 'array')) return key.items[0] ?? null;
  return is(key, 'object') ? (key.get('url') ?? key) : key;
}

/** A key is a URL, a list or an object that holds one, or a function that gives such. A mutation's fetcher picks the method. */
function swrRequest(call: Call, { path, module }: ExternalValue): Request | undefined {
  if (!/^(useSWR\w*)?$/.test(path) || module === 'swr/subscription') return undefined;
  const key = resultOrSelf(call, call.at(0));
  const url = choice(optionsOf(key).map(urlInKey));
  // A fetcher that takes no key makes its own request, and the key only names the answer.
  const fetcher = call.at(1);
  if (is(fetcher, 'function') && fetcher.file.scope(fetcher.scope).parameters.length === 0) return undefined;
  const isUrl = textsIn(url).some((it) => it.includes('/'));
  return { url, method: module === 'swr/mutation' ? UNKNOWN : undefined, isOptional: !isUrl && call.count > 1 };
}

/** A query without a function of its own leaves its key to the client's default one, which takes it for a path. */
function keyRequest(call: Call, { path }: ExternalValue): Request | undefined {
  const setting = (name: string): Value | undefined => option(call.evaluator, call.at(0), name);
  const key = /^(use|create)\w*Query$/.test(path) && setting('queryFn') === undefined ? setting('queryKey') : undefined;
  const [first] = is(key, 'array') ? key.items : [];
  if (!is(key, 'array') || typeof first !== 'string' || !first.startsWith('/')) return undefined;
  const segments = key.items.filter((it) => !is(it, 'object'));
  return { url: choice(joinTexts(segments, '/')), method: undefined, isOptional: true };
}

function aiRequest(call: Call, { name = '' }: ExternalValue): Request | undefined {
  if (!/^(useChat|useCompletion|(experimental_)?useObject|\w*ChatTransport)$/.test(name)) return undefined;
  const setting = (key: string): Value | undefined => option(call.evaluator, call.at(0), key);
  const byDefault = setting('transport') === undefined ? AI_ENDPOINTS[name] : undefined;
  const url = setting('api') ?? byDefault;
  return url === undefined ? undefined : { url, method: 'POST', isOptional: true };
}

/** Its method is chained on afterwards. */
function vueUseRequest(call: Call, hook: ExternalValue): Request | undefined {
  if (!/^(useFetch|createFetch\(\))$/.test(hook.path)) return undefined;
  return {
    url: resultOrSelf(call, call.at(0)),
    method: UNKNOWN,
    base: option(call.evaluator, firstCallOf(hook)?.at(0), 'baseUrl'),
  };
}

/** `wretch(base).url(path).post(body, rest)`, where `url(path, true)` starts anew. */
export function wretchRequest(sending: Call, callee: ExternalValue): Request | undefined {
  const { name: method = '' } = callee;
  if (!/^(get|post|put|patch|delete)$/.test(method)) return undefined;
  const adding = stepsOf(callee).flatMap(({ call, parent }) =>
    call && (parent?.path === '' || parent?.name === 'url') ? call : [],
  );
  const start = Math.max(
    0,
    adding.findLastIndex((it) => it.at(1) === true),
  );
  const parts = [...adding.slice(start).map((it) => it.at(0)), sending.at(method.startsWith('p') ? 1 : 0)];
  return { url: choice(joinTexts(parts.filter((it) => it !== undefined))), method };
}
