import type { NodeId } from '../../model/ids';
import { type Call, type CodeFile, is, known, optionsOf, plainText, symbolOf, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { addGap } from '../shared/gaps';
import { guardsAround } from '../shared/guards/layers';
import type { MountFinding, RouterFinding } from '../shared/routing/findings';
import { handlerOf, writtenName } from '../shared/routing/handlers';
import { fromConverterSyntax, fromRegularExpression, pathsOfRegularExpression } from '../shared/routing/patterns';
import { asViewIn } from '../shared/routing/python-endpoints';
import { isPickedAtRunTime } from '../shared/routing/python-routers';
import { addEndpoint, familyOf } from '../shared/routing/routers';
import { readSharedHandler, readSharedMethod } from '../shared/routing/shared-handlers';
import { codeInside } from '../shared/held-code';
import { callNamed, flattened, textsIn } from '../shared/values';
import { guardsOfClassView, guardsOfFunctionView, isExemptWhereListed, readSettings } from './guards';
import { restRouterId, viewEndpoints } from './rest-framework';
import { aliasesOf } from './route-names';
import { viewHandlers } from './views';

const MAX_NESTING = 8;

export const djangoUrls: Framework = {
  name: 'django',
  language: 'python',
  packages: ['django', 'djangorestframework', 'rest_framework'],

  onFile(tracer) {
    const { file, evaluator } = tracer;
    const exported = (name: string): Value | undefined =>
      file.exports.has(name) ? evaluator.member({ kind: 'module', file }, name) : undefined;
    readSettings(tracer, exported);
    const rootName = plainText(exported('ROOT_URLCONF'));
    const root = rootName === undefined ? undefined : tracer.importModule(file, rootName);
    if (is(root, 'module') && root.file)
      tracer.emit<RouterFinding>({ kind: 'router', id: moduleId(root.file), isRoot: true });
    const patterns = exported('urlpatterns');
    if (patterns === undefined) return;
    // Where the settings cannot be read, the module beside them is the usual root.
    const folder = file.path.replace(/[^/]*$/, '');
    const isRoot =
      file.path.endsWith('urls.py') &&
      ['settings.py', 'wsgi.py', 'asgi.py'].some((name) => tracer.hasFile(file.repo, folder + name));
    const family = familyOf(tracer, 'django');
    tracer.emit<RouterFinding>({ kind: 'router', id: moduleId(file), isRoot: isRoot || undefined, family });
    addPatterns(tracer, patterns, '', 0);
  },

  onCall(call, tracer) {
    // The assembly drops the gap where a list of patterns led here.
    if (isPatternInFunction(call)) addGap(tracer, call, { kind: 'route' });
    const include = /^(re_)?path$/.test(call.name ?? '') ? callNamed(call.argument('view', 1), 'include') : undefined;
    const extended = include && isComputed(includedBy(include.at(0))) ? moduleExtendedBy(call) : undefined;
    const [route] = extended ? routesOf(call) : [];
    if (!extended || route === undefined) return;
    const prefix = call.name === 'path' ? fromConverterSyntax(route) : fromRegularExpression(route);
    tracer.emit<MountFinding>({ kind: 'mount', parent: moduleId(extended), child: familyOf(tracer, 'django'), prefix });
  },
};

/** `path()` with a view of the project, in a function such as a site's `get_urls`. */
function isPatternInFunction(call: Call): boolean {
  if (call.depth > 0 || call.facts.scope === 0 || !/^(re_)?path$/.test(call.name ?? '')) return false;
  const callee = known(call.callee);
  const view = known(call.argument('view', 1) ?? null);
  const isMount = callNamed(view, 'include') !== undefined || is(view, 'array');
  return is(callee, 'external') && callee.package === 'django' && !isMount;
}

function moduleId(file: CodeFile): string {
  return `${file.key} urlpatterns`;
}

function mount(tracer: Tracer, child: string, prefix: string): void {
  tracer.emit<MountFinding>({ kind: 'mount', parent: moduleId(tracer.file), child, prefix });
}

function addPatterns(tracer: Tracer, patterns: Value | undefined, prefix: string, depth: number): void {
  for (const pattern of depth < MAX_NESTING ? new Set(flattened(patterns)) : []) {
    const restRouter = restRouterId(pattern, tracer);
    if (restRouter !== undefined) mount(tracer, restRouter, prefix);
    // A wrapper's result is a list, and reads here as one of its items.
    const listed = is(pattern, 'external') && pattern.path.endsWith('[]') ? pattern.parent : pattern;
    const wrapper = callNamed(listed, 'format_suffix_patterns', 'i18n_patterns');
    for (const inner of wrapper?.args ?? []) addPatterns(tracer, inner, prefix, depth + 1);
    const call = callNamed(pattern, 'path', 're_path', 'url');
    if (!call || !is(pattern, 'external')) continue;
    const isPlain = pattern.parent?.name === 'path';
    const paths = routesOf(call).flatMap((it) => (isPlain ? fromConverterSyntax(it) : pathsOfRegularExpression(it)));
    for (const path of paths) addView(tracer, call, prefix + path, depth);
  }
}

function routesOf(call: Call): string[] {
  const route = call.argument('route', 0);
  // A prefix that is empty unless something is configured is empty by default.
  if (optionsOf(route ?? null).includes('')) return [''];
  return textsIn(callNamed(route, 'gettext_lazy', 'gettext')?.at(0) ?? route);
}

function addView(tracer: Tracer, call: Call, path: string, depth: number): void {
  const view = known(call.argument('view', 1) ?? null);
  const include = callNamed(view, 'include');
  if (include || is(view, 'array') || restRouterId(view, tracer) !== undefined) {
    const included = includedBy(include?.at(0) ?? view);
    if (isComputed(included)) return mount(tracer, familyOf(tracer, 'django'), path);
    const name = plainText(included);
    const module = name === undefined ? included : tracer.importModule(call.file, name);
    if (is(module, 'module') && module.file) mount(tracer, moduleId(module.file), path);
    else addPatterns(tracer, included, path, depth + 1);
    return;
  }
  // `admin.site.urls` brings a library's routes, which we do not know.
  if (is(view, 'external') && view.name === 'urls') {
    // Django Ninja's API is such a library, and its routes hang on the call that made it.
    const api = view.package === 'ninja' || view.package === 'ninja_extra' ? view.parent?.call : undefined;
    return api && mount(tracer, tracer.identify(api), path);
  }
  const at = tracer.locate(call.file, call.facts.line);
  const made = asViewIn(view);
  const viewClass = made?.parent?.heir;
  const bound = is(view, 'external') ? viewEndpoints(view, tracer) : undefined;
  const decorators = is(view, 'function') ? (view.file.scope(view.scope).decorators ?? []) : [];
  const middleware = is(view, 'function') ? decorators.flatMap((it) => writtenName(view, it) ?? []) : [];
  const handlers = is(viewClass, 'class') ? viewHandlers(viewClass, tracer) : [handlerOf(view)];
  for (const { method, handler } of bound ?? handlers.map((it) => ({ method: 'ANY', handler: it }))) {
    const own = is(viewClass, 'class')
      ? guardsOfClassView(tracer, viewClass, bound && handler, made?.call)
      : guardsOfFunctionView(tracer, view);
    addEndpoint(tracer, {
      framework: 'django',
      router: moduleId(tracer.file),
      method,
      path,
      at,
      handler,
      sharedHandlers: is(viewClass, 'class')
        ? readSharedMethod(tracer, viewClass, { at, handler })
        : readSharedHandler(tracer, view, { at, handler }),
      middleware,
      mayRun: codeInside(call.argument('kwargs', 2)),
      aliases: aliasesOf(plainText(call.argument('name', 3)), tracer),
      servesGet: own.servesGet,
      guardGroups: isExemptWhereListed(view) ? [] : own.guardGroups,
      guards: [...guardsAround(tracer, view), ...(own.guards ?? [])],
      readOnlyFor: method === 'ANY' && isNotForGet(handler, viewClass ?? view) ? ['GET'] : undefined,
    });
  }
}

/** The patterns or their module, also out of `(patterns, 'namespace')`. */
function includedBy(argument: Value | undefined): Value {
  const value = known(argument ?? null);
  return is(value, 'array') && value.items.some((it) => typeof it === 'string') ? (value.items[0] ?? null) : value;
}

function isComputed(included: Value): boolean {
  return typeof included === 'string' ? plainText(included) === undefined : isPickedAtRunTime(included);
}

/** The other module whose list the function around `call` adds to: `urls.urlpatterns += [...]`. */
function moduleExtendedBy({ file, facts, evaluator, frame }: Call): CodeFile | undefined {
  for (const { value, scope } of file.code.reads ?? []) {
    if (scope !== facts.scope || typeof value !== 'object' || value?.kind !== 'member') continue;
    const module = value.name === 'urlpatterns' ? evaluator.evaluate(value.object, frame) : undefined;
    if (is(module, 'module')) return module.file;
  }
  return undefined;
}

/** A class view's one route serves every method, but a GET request does not run its `post`. */
function isNotForGet(handler: NodeId | undefined, view: Value): boolean {
  const isClass = is(view, 'class') && handler === symbolOf(view);
  return (
    isClass || /[#.](post|put|patch|delete|form_valid|(perform_|partial_)?(create|update|destroy))$/.test(handler ?? '')
  );
}
