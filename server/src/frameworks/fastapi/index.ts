import { type Call, type FunctionValue, plainText, symbolOf, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { decoratorCallsOf, functionOf } from '../shared/functions';
import { guardsOfDecorators } from '../shared/guards/layers';
import { handlerOf } from '../shared/routing/handlers';
import { fromConverterSyntax } from '../shared/routing/patterns';
import {
  addTarget,
  appliedDecorator,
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
import { addRequestHooks, behind } from '../shared/routing/request-hooks';
import { addEndpoints, addMount, type Router } from '../shared/routing/routers';
import { callNamed, flattened, textsIn } from '../shared/values';
import {
  addSharedDependencies,
  codeOfDependencies,
  dependenciesOfCall,
  guardsOfParameters,
  injectedValue,
  parameterDependencies,
} from './dependencies';
import { addListedMiddleware, addMiddleware, addMiddlewareClass } from './middleware';

const LIBRARY: RouterLibrary = {
  name: 'fastapi',
  packages: /^(fastapi|starlette|cadwyn)$/,
  applications: /^(FastAPI|Starlette|Cadwyn)$/,
  routers: /^((Versioned)?APIRouter|Router)$/,
  lookalikes: /Router$/,
  settingsOf: (creation, _className, tracer) => ({
    prefix: keyword(creation, 'prefix'),
    ...dependenciesOfCall(creation, tracer),
  }),
};

const SETUP_METHOD =
  /^(include_router|generate_and_include_versioned_routers|mount|add_middleware|add_exception_handler|add_(api_)?(websocket_)?route)$/;

export const fastapi: Framework = {
  name: 'fastapi',
  language: 'python',
  packages: [LIBRARY.packages],
  ...classViewsAndSetup(LIBRARY),
  parameterValue: injectedValue,
  onDecorated(handler, tracer) {
    const { decorators = [] } = handler.file.scope(handler.scope);
    for (const call of decoratorCallsOf(tracer, decorators, handler.closure)) {
      const application =
        /^(middleware|exception_handler)$/.test(call.name ?? '') && calledRouter(LIBRARY, call, tracer);
      if (application && call.name === 'middleware') addMiddleware(tracer, application, handler);
      else if (application) addRequestHooks(tracer, [handler], behind(application));
    }
    for (const { call, router } of routeDecorators(LIBRARY, handler, decorators, tracer)) {
      const given = dependenciesOfCall(call, tracer);
      // `functools.wraps` gives a wrapper the parameters of its view.
      const view = viewBehind(tracer, handler) ?? handler;
      const middleware = [
        ...given.middleware,
        ...otherDecorators(LIBRARY, handler, tracer),
        ...parameterDependencies(view, tracer),
      ];
      const guards = [
        ...given.guards,
        ...guardsOfDecorators(tracer, handler, call),
        ...guardsOfParameters(tracer, view),
      ];
      const endpoints = {
        methods: methodsOf(call),
        paths: pathsOf(call),
        handler: symbolOf(handler),
        code: handler,
        middleware,
        runs: codeOfDependencies(tracer, call, view),
        guards,
        aliases: routeNames(call, view),
      };
      addEndpoints(tracer, call, router, throughWrapper(tracer, call, handler, endpoints));
    }
  },
  onCall(call, tracer) {
    const { name = '' } = call;
    if (LIBRARY.applications.test(name) || LIBRARY.routers.test(name)) readListed(call, tracer);
    const applied = appliedDecorator(LIBRARY, call, tracer);
    if (applied) return addEndpoint(applied.call, applied.router, call.at(0), tracer);
    const router = SETUP_METHOD.test(name) && calledRouter(LIBRARY, call, tracer);
    if (!router) return;
    if (name === 'add_middleware') addMiddlewareClass(tracer, router, call);
    else if (name === 'add_exception_handler') addRequestHooks(tracer, [call.argument('handler', 1)], behind(router));
    else if (name === 'mount') {
      const applications = pythonRoutersOf(LIBRARY, call.argument('app', 1), tracer);
      include(call, router, applications, keyword(call, 'path', 0), tracer);
    } else if (name.includes('include')) {
      const routers = includedRouters(LIBRARY, router, call.argument('router', 0), tracer);
      include(call, router, routers, keyword(call, 'prefix'), tracer);
    } else addEndpoint(call, router, call.argument('endpoint', 1), tracer);
  },
};

function addEndpoint(call: Call, router: Router, endpoint: Value | undefined, tracer: Tracer): void {
  const handler = functionOf(tracer, handlerOf(endpoint));
  const guards = [...dependenciesOfCall(call, tracer).guards, ...(handler ? guardsOfParameters(tracer, handler) : [])];
  addTarget(call, router, endpoint, pathsOf(call), tracer, { guards, aliases: routeNames(call, handler) });
}

/** What `url_for` knows a route by. */
function routeNames(call: Call, handler: FunctionValue | undefined): string[] | undefined {
  const name = plainText(keyword(call, 'name')) ?? handler?.file.scope(handler.scope).owner.split('.').at(-1);
  return name === undefined ? undefined : [name];
}

/** Starlette's `routes=[Route(…), Mount(…)]` and `middleware=[Middleware(…)]`. */
function readListed(creation: Call, tracer: Tracer): void {
  addSharedDependencies(creation, tracer);
  const [routes, middleware] = [keyword(creation, 'routes'), keyword(creation, 'middleware')];
  for (const router of (routes ?? middleware) === undefined ? [] : pythonRoutersOf(LIBRARY, creation.result, tracer)) {
    addListed(router, routes, tracer);
    addListedMiddleware(tracer, router, middleware);
  }
}

function addListed(router: Router, routes: Value | undefined, tracer: Tracer): void {
  for (const route of flattened(routes)) {
    const call = callNamed(route, 'Route', 'WebSocketRoute', 'Mount');
    if (!call) continue;
    if (call.name !== 'Mount') {
      addEndpoint(call, router, call.argument('endpoint', 1), tracer);
      continue;
    }
    include(call, router, pythonRoutersOf(LIBRARY, call.argument('app', 1), tracer), keyword(call, 'path', 0), tracer);
    for (const prefix of pathsOf(call))
      addListed({ ...router, base: `${router.base}/${prefix}` }, keyword(call, 'routes'), tracer);
  }
}

function include(call: Call, parent: Router, children: Router[], path: Value | undefined, tracer: Tracer): void {
  const [prefix = ''] = textsIn(path).map(fromConverterSyntax);
  const { middleware, guards } = dependenciesOfCall(call, tracer);
  addSharedDependencies(call, tracer);
  const isApart = call.name?.toLowerCase() === 'mount' || undefined;
  for (const child of children) addMount(tracer, call, parent, child, { prefix, middleware, guards, isApart });
}
