import {
  type Call,
  type ClassValue,
  externalBases,
  is,
  known,
  plainText,
  symbolOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { guardsAmong, guardsOfDecorators } from '../shared/guards/layers';
import { handlerOf } from '../shared/routing/handlers';
import { fromConverterSyntax } from '../shared/routing/patterns';
import {
  addTarget,
  appliedDecorator,
  asViewIn,
  classViewsAndSetup,
  methodsOf,
  otherDecorators,
  pathsOf,
  routeDecorators,
  throughWrapper,
  viewBehind,
} from '../shared/routing/python-endpoints';
import {
  calledRouter,
  includedRouters,
  keyword,
  pythonRoutersOf,
  type RouterLibrary,
} from '../shared/routing/python-routers';
import { addEndpoints, addMount, type Router } from '../shared/routing/routers';
import { entriesOf } from '../shared/tables/reading/values';
import { textsIn } from '../shared/values';
import { currentUser } from './current-user';
import { addHook } from './hooks';

const LIBRARY: RouterLibrary = {
  name: 'flask',
  packages: /^(flask|quart|apiflask|flask_(restful|restx|restplus|smorest|openapi3))$/,
  applications: /^(Flask|Quart|APIFlask|OpenAPI|Api)$/,
  routers: /^(Blueprint|APIBlueprint|Namespace)$/,
  lookalikes: /Blueprint$/,
  settingsOf: (creation, className, tracer) => ({
    guards: guardsAmong(tracer, keyword(creation, 'decorators')),
    prefix:
      className === 'Namespace'
        ? (keyword(creation, 'path') ?? creation.at(0))
        : (keyword(creation, 'prefix') ?? keyword(creation, 'url_prefix')),
  }),
};

const SETUP_METHOD = /^(register_blueprint|add_namespace|init_app|add_url_rule|add_resource)$/;
const HOOK =
  /^((before|after|teardown)_(app_)?request|(app_)?(errorhandler|context_processor)|register_error_handler)$/;

const routes: Framework = {
  name: 'flask',
  language: 'python',
  packages: [LIBRARY.packages, /^flask-/],
  ...classViewsAndSetup(LIBRARY),
  isProxy: (value) => value.package.startsWith('flask') && /^(current_user|g\.\w+)\.\w+$/.test(value.path),
  onDecorated(handler, tracer) {
    const { decorators = [] } = handler.file.scope(handler.scope);
    for (const decorator of decorators) {
      const registrar = handler.file.withoutCall(decorator);
      if (typeof registrar !== 'object' || registrar?.kind !== 'member' || !HOOK.test(registrar.name)) continue;
      const holder = tracer.evaluator.evaluate(registrar.object, handler.closure);
      addHook(pythonRoutersOf(LIBRARY, holder, tracer), handler, tracer, registrar.name);
    }
    for (const { call, router } of routeDecorators(LIBRARY, handler, decorators, tracer)) {
      const guards = guardsOfDecorators(tracer, handler, call);
      const middleware = otherDecorators(LIBRARY, handler, tracer);
      const endpoints = {
        methods: methodsOf(call),
        paths: pathsOf(call),
        handler: symbolOf(handler),
        code: handler,
        middleware,
        guards,
        aliases: endpointNames(call, router, viewBehind(tracer, handler) ?? handler),
      };
      addEndpoints(tracer, call, router, throughWrapper(tracer, call, handler, endpoints));
    }
  },
  onCall(call, tracer) {
    const { name = '', callee } = call;
    const isApi = is(callee, 'external') ? callee.name === 'Api' : is(callee, 'class') && extendsApi(callee, tracer);
    const [api] = isApi ? pythonRoutersOf(LIBRARY, call.result, tracer) : [];
    if (api) return attach(call, api, tracer);
    if (name === 'DispatcherMiddleware') return dispatch(call, tracer);
    const applied = appliedDecorator(LIBRARY, call, tracer);
    if (applied) return addNamedTarget(applied.call, applied.router, call.at(0), pathsOf(applied.call), tracer);
    const router = (SETUP_METHOD.test(name) || HOOK.test(name)) && calledRouter(LIBRARY, call, tracer);
    if (!router) return;
    if (name === 'init_app') attach(call, router, tracer);
    else if (HOOK.test(name)) {
      const hook = known(call.args.at(-1) ?? null);
      if (is(hook, 'function')) addHook([router], hook, tracer, name);
    } else if (name === 'add_url_rule')
      addNamedTarget(call, router, call.argument('view_func', 2), pathsOf(call), tracer);
    else if (name === 'add_resource') {
      const paths = call.args.slice(1).flatMap(textsIn).map(fromConverterSyntax);
      addNamedTarget(call, router, call.at(0), paths, tracer);
    } else register(call, router, tracer);
  },
};

export const flask: Framework[] = [routes, currentUser];

function addNamedTarget(call: Call, router: Router, view: Value | undefined, paths: string[], tracer: Tracer): void {
  addTarget(call, router, view, paths, tracer, { aliases: endpointNames(call, router, known(view ?? null)) });
}

/** What `url_for` calls a view by. */
function endpointNames(call: Call, { creation }: Router, view: Value): string[] | undefined {
  const own =
    plainText(keyword(call, 'endpoint', call.name === 'add_url_rule' ? 1 : undefined)) ?? defaultEndpoint(view);
  const blueprint = creation?.name?.endsWith('Blueprint') ? plainText(creation.argument('name', 0)) : undefined;
  if (own === undefined) return undefined;
  return blueprint === undefined ? [own] : [`${blueprint}.${own}`, own];
}

/** A function's name, the one that `as_view` is given, or that of a resource's class in lower case. */
function defaultEndpoint(view: Value): string | undefined {
  const made = asViewIn(view)?.call;
  if (made) return plainText(made.argument('name', 0));
  if (is(view, 'class')) return view.facts.name.toLowerCase();
  return handlerOf(view)?.replace(/.*[#.]/, '');
}

function extendsApi(subclass: ClassValue, { evaluator }: Tracer): boolean {
  return (
    subclass.facts.extends.length > 0 && externalBases(evaluator, subclass).some(({ parent }) => parent?.name === 'Api')
  );
}

/** `Api(blueprint)` puts its resources on what it is given. */
function attach(call: Call, api: Router, tracer: Tracer): void {
  for (const parent of pythonRoutersOf(LIBRARY, call.argument('app', 0), tracer))
    addMount(tracer, call, parent, api, { prefix: '' });
}

/** Werkzeug's `DispatcherMiddleware(default, {'/admin': other})` serves whole applications below prefixes. */
function dispatch(call: Call, tracer: Tracer): void {
  const dispatcher: Router = { id: tracer.identify(call), framework: LIBRARY.name, base: '', isRoot: true };
  for (const [prefix, application] of entriesOf(call.argument('mounts', 1)))
    for (const child of pythonRoutersOf(LIBRARY, application, tracer))
      addMount(tracer, call, dispatcher, child, { prefix, isApart: true });
}

/** A prefix that is given here stands instead of the blueprint's own. */
function register(call: Call, parent: Router, tracer: Tracer): void {
  const written = keyword(call, 'url_prefix') ?? keyword(call, 'path', 1);
  const [prefix = ''] = textsIn(written).map(fromConverterSyntax);
  for (const child of includedRouters(LIBRARY, parent, call.argument('blueprint', 0), tracer))
    addMount(tracer, call, parent, child, { prefix, replacesPrefix: written !== undefined });
}
