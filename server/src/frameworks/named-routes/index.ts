import { NAMED_ROUTE } from '../../model/surface';
import { type Call, type ExternalValue, is, plainText } from '../api';
import type { Framework } from '../framework';
import { addLink } from '../shared/requests/links';
import { plainTextsIn } from '../shared/values';

const PACKAGES = /^(django|rest_framework|flask|fastapi|starlette)$/;
const GIVES_URL = /^(reverse(_lazy)?|url_(path_)?for)$/;
/** The REST framework's fields that hold a URL, and `RedirectView`. */
const POINTS_AT_VIEW = /Hyperlinked\w*Field$|^as_view$/;

/** Django's `reverse` and the `url_for` of Flask and Starlette, which link to a route by its name. */
export const namedRoutes: Framework = {
  name: 'named routes',
  language: 'python',
  libraryResult: (call, callee) => (GIVES_URL.test(callee.name ?? '') ? namedUrl(call, callee) : undefined),

  onCall(call, tracer) {
    const { callee } = call;
    const pointedAt = POINTS_AT_VIEW.test(call.name ?? '')
      ? (call.argument('view_name') ?? call.argument('pattern_name'))
      : undefined;
    for (const name of plainTextsIn(pointedAt)) addLink(tracer, call, NAMED_ROUTE + name);
    if (!is(callee, 'external')) return;
    // Django's `redirect` takes a name as well as a URL.
    const isRedirect = callee.package === 'django' && callee.name === 'redirect';
    if (isRedirect || GIVES_URL.test(callee.name ?? '')) addLink(tracer, call, namedUrl(call, callee));
  },
};

function namedUrl(call: Call, callee: ExternalValue): string | undefined {
  const name = PACKAGES.test(callee.package) ? plainText(call.at(0)) : undefined;
  return name !== undefined && /^[\w:.-]+$/.test(name) && !name.startsWith(NAMED_ROUTE)
    ? NAMED_ROUTE + name
    : undefined;
}
