import { type Call, type ExternalValue, is, known } from '../api';
import type { Framework } from '../framework';
import { addRequest } from '../shared/requests/findings';
import { keyword } from '../shared/routing/python-routers';
import { callNamed, firstCallOf } from '../shared/values';
import { REQUEST_VERB } from './wrappers';

const SENDER = /^((\w+\.)*(Session|session|Client|AsyncClient|ClientSession)(\(\)|<>)\.)?\w+$/;

/** requests, httpx and aiohttp. */
export const pythonClients: Framework = {
  name: 'python http clients',
  language: 'python',
  packages: ['requests', 'httpx', 'aiohttp'],

  onCall(call, tracer) {
    const callee = known(call.callee);
    if (!is(callee, 'external') || !/^(requests|httpx|aiohttp)$/.test(callee.package) || !SENDER.test(callee.path))
      return;
    const session = firstCallOf(callee);
    const base = session && keyword(session, 'base_url', callee.package === 'aiohttp' ? 0 : undefined);
    const { name = '' } = callee;
    if (REQUEST_VERB.test(name)) addRequest(tracer, call, { url: call.argument('url', 0), method: name, base });
    // A `Request` is also made to describe an error, so it counts only where it is sent.
    const sent = name === 'send' ? known(call.argument('request', 0) ?? null) : undefined;
    const described = is(sent, 'external') ? requestIn(sent) : /^(request|stream|build_request)$/.test(name) && call;
    if (described)
      addRequest(tracer, call, { url: described.argument('url', 1), method: described.argument('method', 0), base });
  },
};

/** The standard library's own, which posts where it is given data. */
export const urllib: Framework = {
  name: 'urllib',
  language: 'python',
  packages: ['urllib'],

  onCall(call, tracer) {
    if (call.name !== 'urlopen' || !is(call.callee, 'external') || call.callee.package !== 'urllib') return;
    const described = callNamed(known(call.argument('url', 0) ?? null), 'Request') ?? call;
    const hasData = [described, call].some((it) => (it.argument('data', 1) ?? null) !== null);
    const method = described.argument('method') ?? (hasData ? 'POST' : 'GET');
    addRequest(tracer, call, { url: described.argument('url', 0), method });
  },
};

/** The call of `Request` that a value comes from, also once it is prepared. */
function requestIn(value: ExternalValue): Call | undefined {
  const prepared = callNamed(value, 'prepare_request')?.at(0);
  return firstCallOf(is(prepared, 'external') ? prepared : value, /^Request$/);
}
