import { is, known } from '../api';
import type { Framework } from '../framework';
import { addRequest } from '../shared/requests/findings';
import { keyword } from '../shared/routing/python-routers';
import { firstCallOf } from '../shared/values';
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
    else if (/^(request|stream|build_request|Request)$/.test(name)) {
      addRequest(tracer, call, { url: call.argument('url', 1), method: call.argument('method', 0), base });
    }
  },
};
