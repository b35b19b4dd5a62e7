import {
  type Call,
  type ExternalValue,
  is,
  known,
  optionsOf,
  plainText,
  stepsOf,
  type Tracer,
  UNKNOWN,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { addRequest, type BaseUrlFinding, joinUrl, type Request } from '../shared/requests/findings';
import { calledBack, callNamed, firstCallOf, option, textsIn } from '../shared/values';
import { hookRequest, wretchRequest } from './hooks';
import { intercepted } from './interceptors';
import { isJquery, jqueryRequest } from './jquery';
import { isNodeSender, nodeRequest } from './node-http';
import { builtUrl, urlByLibrary } from './url-builders';
import { REQUEST_VERB } from './wrappers';

const GLOBAL_SENDERS =
  /^(fetch|(.*=>\.)?\$fetch(\.raw)?|useFetch|useLazyFetch|EventSource|(\$fetch\.create|useRequestFetch|createUseFetch)\(\))$/;
const CLIENT_PACKAGES =
  /^(axios|redaxios|xior|@nestjs\/axios|ky|ky-universal|got|ofetch|superagent|undici|openapi-fetch|@hey-api\/client-.*|(node|cross|isomorphic|whatwg)-(un)?fetch|unfetch|fetch-retry|apisauce|umi-request|request(-promise(-native|-any)?)?|@cypress\/request|postman-request|axios-hooks|@better-fetch\/fetch)$/;
const STREAMS = /^(@microsoft\/fetch-event-source fetchEventSource|eventsource (EventSource)?)$/;
const MAKES_CLIENT = /^(create|extend|createClient|createFetch|defaults)$/;
const BASE_OPTIONS = ['baseURL', 'baseUrl', 'prefixUrl', 'prefix'];

/** fetch, axios, ky and their kin, and Angular's HttpClient. */
export const javascriptClients: Framework = {
  name: 'http clients',
  language: 'javascript',

  resultOf: builtUrl,
  libraryResult: urlByLibrary,

  onFile(tracer) {
    const { file, evaluator } = tracer;
    file.code.bindings.forEach(({ members }, index) => {
      const value = members ? evaluator.evaluate(index, evaluator.moduleFrame(file)) : null;
      const [url] = is(value, 'external') && value.path === '' ? textsIn(value.added?.get('defaults.baseURL')) : [];
      if (url !== undefined && is(value, 'external'))
        tracer.emit<BaseUrlFinding>({ kind: 'base-url', sharedClient: value.package, repo: file.repo, url });
    });
  },

  onCall(call, tracer) {
    // Whatever stands between a method of that name and the network, it sends the request that it is given.
    const given =
      call.name === 'fetch' && call.receiver !== undefined && !is(call.callee, 'external') ? call.at(0) : null;
    if (is(given, 'external') && given.path === 'Request()') addRequest(tracer, call, withOptions(call, undefined));
    for (const callee of optionsOf(call.callee)) {
      const request = is(callee, 'external') ? requestOf(call, callee, tracer) : undefined;
      if (request && is(callee, 'external')) addRequest(tracer, call, intercepted(request, callee));
    }
  },
};

function requestOf(call: Call, callee: ExternalValue, tracer: Tracer): Request | undefined {
  const { name = '', path } = callee;
  const ofHook = hookRequest(call, callee);
  if (ofHook) return ofHook;
  if (isJquery(callee)) return jqueryRequest(call, name);
  if (isNodeSender(callee)) return nodeRequest(call);
  if (callee.package === '') {
    if (path === 'WebSocket') return { url: call.at(0), method: 'WS' };
    if (path === 'navigator.sendBeacon') return { url: call.at(0), method: 'POST' };
    if (path === 'XMLHttpRequest().open') return { url: call.at(1), method: call.at(0) };
    return GLOBAL_SENDERS.test(path) ? withOptions(call, baseOf(callee, tracer)) : undefined;
  }
  if (callee.module === '@angular/common/http') {
    if (/^httpResource(\.\w+)?$/.test(path)) return withOptions(call, undefined);
    const described = callNamed(call.at(0), 'HttpRequest') ?? call;
    if (name === 'request') return { url: described.at(1), method: described.at(0) };
    return /^HttpClient(<>|\(\))\.\w+$/.test(path) && REQUEST_VERB.test(name)
      ? { url: call.at(0), method: name }
      : undefined;
  }
  // vue-axios and vue-resource put their client on `Vue`, and its base URL is set elsewhere.
  if (callee.package === 'vue' && /^(axios|\$?http)\.\w+$/.test(path))
    return REQUEST_VERB.test(name) ? { url: call.at(0), method: name, base: UNKNOWN } : undefined;
  if (callee.package === '@upstash/qstash') return qstashRequest(call, name);
  if (callee.package.startsWith('@inertiajs/') && /^(router|useForm\(\))\.\w+$/.test(path))
    return REQUEST_VERB.test(name) ? { url: call.at(0), method: name, isOptional: true } : undefined;
  if (callee.module === 'rxjs/ajax' && /^ajax(\.\w+)?$/.test(path))
    return REQUEST_VERB.test(name) ? { url: call.at(0), method: name } : withOptions(call, undefined);
  if (callee.package === '@uppy/core' && name === 'use') return uppyRequest(call);
  if (callee.package === 'wretch') return wretchRequest(call, callee);
  if (STREAMS.test(`${callee.package} ${path}`)) return withOptions(call, undefined);
  if (callee.package === 'openapi-react-query') return openApiHookRequest(call, callee, tracer);
  if (callee.package === '@oazapfts/runtime') return oazapftsRequest(call, callee, tracer);
  if (!CLIENT_PACKAGES.test(callee.package) || MAKES_CLIENT.test(name)) return undefined;

  // Only the client itself sends; `response.headers.get(...)` does not.
  const steps = stepsOf(callee.name === undefined ? callee : (callee.parent ?? callee));
  const isClient = steps.every(
    (step) =>
      !step.parameter &&
      (step.name === undefined ||
        /^(Axios|Ky|Got|Client$|HttpService$|axiosRef$|ofetch$|\$fetch$|betterFetch$)/.test(step.name) ||
        MAKES_CLIENT.test(step.name)),
  );
  const makesClient = path === '' && /^(openapi-fetch|fetch-retry)$/.test(callee.package);
  if (!isClient || makesClient) return undefined;
  const base = baseOf(callee, tracer);
  const sharedClient = base === undefined && !path.includes('(') ? callee.package : undefined;
  // axios has `postForm` and its kin.
  const verb = name.replace(/Form$/, '');
  if (REQUEST_VERB.test(verb)) {
    const takesBody = callee.package === 'axios' && verb.startsWith('p');
    return { ...withOptions(call, base, takesBody ? 2 : 1), method: verb, sharedClient };
  }
  if (!/^(|request|raw|fetch|ofetch|\$fetch|betterFetch)$/.test(name)) return undefined;
  if (callee.package === 'superagent' && call.count === 2 && !is(call.at(1), 'function'))
    return { url: call.at(1), method: call.at(0) };
  const request = withOptions(call, base);
  return { ...request, method: request.method ?? defaultMethodOf(call, callee), sharedClient };
}

/** What the client was made with. Better Fetch posts whatever has a body. */
function defaultMethodOf(call: Call, callee: ExternalValue): Value | undefined {
  const given = stepsOf(callee).map((step) => option(call.evaluator, step.call?.at(0), 'method'));
  const posts = callee.package === '@better-fetch/fetch' && option(call.evaluator, call.at(1), 'body') !== undefined;
  return given.findLast((it) => typeof it === 'string') ?? (posts ? 'POST' : undefined);
}

/** QStash queues a message, and later posts it to the URL. One for a URL group or a model's API has none. */
function qstashRequest(call: Call, sender: string): Request | undefined {
  const field = (name: string): Value | undefined => option(call.evaluator, call.at(0), name);
  const url = /^(publish|enqueue)(JSON)?$/.test(sender) ? field('url') : undefined;
  return url === undefined ? undefined : { url, method: field('method') ?? 'POST' };
}

function uppyRequest(call: Call): Request | undefined {
  const [url, method = 'POST'] = ['endpoint', 'method'].map((name) => option(call.evaluator, call.at(1), name));
  return url === undefined ? undefined : { url, method, isOptional: true };
}

function openApiHookRequest(call: Call, hook: ExternalValue, tracer: Tracer): Request | undefined {
  if (!/^(use\w+|queryOptions)$/.test(hook.name ?? '')) return undefined;
  const client = firstCallOf(hook)?.at(0);
  return { url: call.at(1), method: call.at(0), base: is(client, 'external') ? baseOf(client, tracer) : UNKNOWN };
}

function oazapftsRequest(call: Call, sender: ExternalValue, tracer: Tracer): Request | undefined {
  if (!/^fetch(Json|Text|Blob)$/.test(sender.name ?? '')) return undefined;
  // These only add a body to the options that they are given.
  const options = callNamed(call.at(1), 'json', 'form', 'multipart')?.at(0) ?? call.at(1);
  // The generator writes every method but GET, after the caller's own options.
  const method = plainText(option(call.evaluator, options, 'method'));
  return { url: call.at(0), method, base: baseOf(sender, tracer) };
}

/** `(url, options)`, `(options)` or `(new Request(url, options))`. */
function withOptions(call: Call, base: Value | undefined, position = 1): Request {
  // Nuxt's `useFetch` also takes a function that gives the URL, or a computed value.
  const given = callNamed(call.at(0), 'computed')?.at(0) ?? call.at(0);
  const made = calledBack(call, given);
  // Interceptors that the options are passed through leave them a choice with the unknown.
  const first = is(made, 'choice') && is(known(made), 'object') ? known(made) : made;
  const options = is(first, 'object') ? first : call.at(position);
  const field = (name: string): Value | undefined => option(call.evaluator, options, name);
  if (is(first, 'external') && first.path === 'Request()' && first.call) {
    const request = withOptions(first.call, base);
    return { ...request, method: plainText(field('method')) ?? request.method };
  }
  const isUnreadable = options !== undefined && options !== null && !optionsOf(options).some((it) => is(it, 'object'));
  const ownBase = field('baseURL');
  return {
    url: is(first, 'object') ? (field('url') ?? field('uri')) : first,
    method: isUnreadable ? UNKNOWN : field('method'),
    base: ownBase === undefined || ownBase === UNKNOWN ? base : ownBase,
  };
}

function baseOf(callee: ExternalValue, { evaluator }: Tracer): Value | undefined {
  for (const step of stepsOf(callee).reverse()) {
    const assigned = step.added?.get('defaults.baseURL');
    if (assigned !== undefined) return assigned;
    // An instance of which only the type is known may have any base.
    if (step.path.endsWith('<>') && step.package === 'axios') return UNKNOWN;
    const options = step.call?.at(0);
    // ky's `extend` may work out its options from the earlier ones.
    if (is(options, 'function') && step.call?.name === 'extend') return UNKNOWN;
    const base = BASE_OPTIONS.map((name) => option(evaluator, options, name)).filter((it) => it !== undefined);
    // ky puts its `prefix` before the path, and resolves both against `baseUrl`.
    const [origin, prefix] = base.map(plainText);
    if (step.package === 'ky' && origin !== undefined && prefix !== undefined)
      return prefix.startsWith('/') ? prefix : joinUrl(origin, prefix);
    if (base.length) return base.find((it) => it !== UNKNOWN) ?? UNKNOWN;
  }
  return undefined;
}
