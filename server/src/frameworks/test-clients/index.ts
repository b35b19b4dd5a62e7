import { isTestPath } from '../../languages/file-kinds';
import { NAMED_ROUTE } from '../../model/surface';
import { type Call, is, known, plainText } from '../api';
import type { Framework } from '../framework';
import { addRequest, type Request } from '../shared/requests/findings';
import { addLink } from '../shared/requests/links';
import { option, textsIn } from '../shared/values';

const VERB = /^(get|post|put|patch|delete|del|head|options)$/;
/** These take a path to answer it, not to request it. */
const MOCKS = /^(nock|msw|fetch-mock|axios-mock-adapter|responses|respx|requests_mock|express|fastapi|flask)$/;

/** The requests that tests make. Their client mostly comes from a fixture, so any object with a verb and a path will do. */
export const testClients: Framework = {
  name: 'test clients',
  language: 'any',
  readsTests: true,

  /** A test's own helper, which may put a prefix before the path. */
  follows(call, tracer) {
    const isHelper = is(call.callee, 'function') && isTestPath(call.callee.file.path) && isTestPath(tracer.file.path);
    return isHelper && textsIn(call.at(0)).some((it) => it.startsWith('/')) && 'alone';
  },

  onCall(call, tracer) {
    // Playwright and Cypress open a page so.
    if (/^(goto|visit)$/.test(call.name ?? '') && isTestPath(tracer.file.path))
      return addLink(tracer, call, call.at(0));
    const maySend = /^(fetch|request|inject)$/.test(call.name ?? '') || VERB.test(call.name ?? '');
    const request = maySend && isTestPath(tracer.file.path) ? requestOf(call) : undefined;
    if (request) addRequest(tracer, call, { ...request, isOptional: true });
  },
};

function requestOf(call: Call): Request | undefined {
  const { name = '', evaluator } = call;
  const callee = known(call.callee);
  const isMock = is(callee, 'external') && MOCKS.test(callee.package) && !/test_?client/i.test(callee.path);
  if (isMock || is(call.at(call.count - 1), 'function')) return undefined;
  const verb = name === 'request' ? plainText(call.at(0))?.toLowerCase() : undefined;
  if (verb !== undefined && VERB.test(verb))
    return typeof call.at(1) === 'string' ? { url: call.at(1), method: verb } : undefined;
  const first = call.argument('url', 0);
  const url = option(evaluator, first, 'url') ?? first;
  if (typeof url !== 'string' || !(url.includes('/') || url.startsWith(NAMED_ROUTE))) return undefined;
  return { url, method: VERB.test(name) ? name : option(evaluator, url === first ? call.at(1) : first, 'method') };
}
