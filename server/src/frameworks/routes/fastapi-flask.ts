import type { Call } from '../../graph/evaluator/call';
import { type ClassValue, type FunctionValue, is, known, type Value } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import type { Tracer } from '../../graph/linker/tracer';
import type { Expr } from '../../model/code-facts';
import type { Framework } from '../framework';
import { plainTextsIn, textsIn } from '../values';
import { handlerOf, writtenName } from './handlers';
import { fromConverterSyntax } from './patterns';
import {
  calledRouter,
  dependenciesOf,
  keyword,
  PYTHON_ROUTER_PACKAGES,
  PYTHON_VERBS,
  pythonRoutersOf,
  viewMethod,
} from './python-routers';
import { addEndpoints, addMount, type Router } from './routers';
import { maySetUpRoutes } from './setup-calls';

/** FastAPI and Flask, which route alike: decorators on an application or on a router that is included in one. */
export const fastApiAndFlask: Framework = {
  name: 'fastapi and flask',
  language: 'python',
  packages: [PYTHON_ROUTER_PACKAGES, /^flask-/],

  onDecorated(value, tracer) {
    const decorators = value.file.scope(value.scope).decorators ?? [];
    for (const { call, router } of routeDecorators(value, decorators, tracer)) {
      const others = decorators.flatMap((it) =>
        isCall(it) && calledRouter(tracer.evaluator.callAt(value.closure, it.index), tracer)
          ? []
          : (writtenName(value, it) ?? []),
      );
      const middleware = [
        ...dependenciesOf(keyword(call, 'dependencies')),
        ...others,
        ...parameterDependencies(value, tracer),
      ];
      addEndpoints(tracer, call, router, {
        methods: methodsOf(call),
        paths: pathsOf(call),
        handler: symbolOf(value),
        middleware,
      });
    }
  },

  onClass(value, tracer) {
    for (const { call, router } of routeDecorators(value, value.facts.decorators, tracer))
      addView(call, router, value, pathsOf(call), tracer);
  },

  onCall(call, tracer) {
    const { name = '', callee } = call;
    // `Api(blueprint)` puts its resources on what it is given.
    const isApi = is(callee, 'external') && callee.name === 'Api' && PYTHON_ROUTER_PACKAGES.test(callee.package);
    const [api] = isApi ? pythonRoutersOf(call.result, tracer) : [];
    if (api) return attach(call, api, tracer);
    if (
      !/^(include_router|register_blueprint|add_namespace|mount|init_app|add_(api_route|route|url_rule|resource))$/.test(
        name,
      )
    )
      return;
    const router = calledRouter(call, tracer);
    if (!router) return;
    if (name === 'init_app') attach(call, router, tracer);
    else if (name === 'add_resource')
      addTarget(call, router, call.at(0), call.args.slice(1).flatMap(textsIn).map(fromConverterSyntax), tracer);
    else if (/^add_(?!namespace)/.test(name))
      addTarget(
        call,
        router,
        name === 'add_url_rule' ? call.argument('view_func', 2) : call.argument('endpoint', 1),
        pathsOf(call),
        tracer,
      );
    else include(call, name, router, tracer);
  },

  follows: (call, tracer) =>
    maySetUpRoutes(call, tracer, PYTHON_ROUTER_PACKAGES, (value) => pythonRoutersOf(value, tracer).length > 0),
};

function isCall(expr: Expr): expr is Extract<Expr, { kind: 'call' }> {
  return typeof expr === 'object' && expr?.kind === 'call';
}

function routeDecorators(
  target: FunctionValue | ClassValue,
  decorators: readonly Expr[],
  tracer: Tracer,
): { call: Call; router: Router }[] {
  return decorators.filter(isCall).flatMap(({ index }) => {
    const call = tracer.evaluator.callAt(target.closure, index);
    const isRoute = PYTHON_VERBS.includes(call.name ?? '') || call.name === 'route' || call.name === 'api_route';
    const router = isRoute ? (calledRouter(call, tracer) ?? pythonRoutersOf(call.receiver, tracer)[0]) : undefined;
    return router ? [{ call, router }] : [];
  });
}

function pathsOf(call: Call): string[] {
  return textsIn(keyword(call, 'path', 0) ?? keyword(call, 'rule')).map(fromConverterSyntax);
}

function methodsOf(call: Call): string[] {
  if (PYTHON_VERBS.includes(call.name ?? '')) return [call.name ?? ''];
  const listed = plainTextsIn(keyword(call, 'methods'));
  return listed.length ? listed : ['GET'];
}

function parameterDependencies(handler: FunctionValue, tracer: Tracer): string[] {
  const defaults = handler.file.scope(handler.scope).parameters.flatMap((parameter) => parameter.default ?? []);
  return tracer.evaluateAll(defaults, handler.closure).flatMap(dependenciesOf);
}

function addTarget(call: Call, router: Router, target: Value | undefined, paths: string[], tracer: Tracer): void {
  const value = known(target ?? null);
  const view = is(value, 'external') && value.parent?.name === 'as_view' ? value.parent.heir : value;
  if (is(view, 'class')) addView(call, router, view, paths, tracer);
  else addEndpoints(tracer, call, router, { methods: methodsOf(call), paths, handler: handlerOf(value) });
}

/** A class-based view has a method for each verb that it serves. */
function addView(call: Call, router: Router, view: ClassValue, paths: string[], tracer: Tracer): void {
  const allowed = plainTextsIn(keyword(call, 'methods')).map((method) => method.toLowerCase());
  const served = PYTHON_VERBS.filter(
    (verb) => (allowed.length === 0 || allowed.includes(verb)) && viewMethod(view, verb, tracer),
  );
  for (const verb of served)
    addEndpoints(tracer, call, router, { methods: [verb], paths, handler: viewMethod(view, verb, tracer) });
  if (served.length === 0)
    addEndpoints(tracer, call, router, { methods: methodsOf(call), paths, handler: symbolOf(view) });
}

function attach(call: Call, api: Router, tracer: Tracer): void {
  for (const parent of pythonRoutersOf(call.argument('app', 0), tracer))
    addMount(tracer, call, parent, api, { prefix: '' });
}

function include(call: Call, name: string, parent: Router, tracer: Tracer): void {
  const isMount = name === 'mount';
  const written = isMount
    ? keyword(call, 'path', 0)
    : (keyword(call, 'prefix') ?? keyword(call, 'url_prefix') ?? keyword(call, 'path', 1));
  const [prefix = ''] = textsIn(written).map(fromConverterSyntax);
  // FastAPI adds the two prefixes; Flask takes the one given here instead of the blueprint's own.
  const replacesPrefix = written !== undefined && !isMount && name !== 'include_router';
  const middleware = dependenciesOf(keyword(call, 'dependencies'));
  const included = isMount
    ? call.argument('app', 1)
    : (call.at(0) ?? call.argument('router') ?? call.argument('blueprint'));
  for (const child of pythonRoutersOf(included, tracer))
    addMount(tracer, call, parent, child, { prefix, replacesPrefix, middleware });
}
