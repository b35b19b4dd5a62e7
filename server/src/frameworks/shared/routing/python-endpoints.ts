import type { Expr } from '../../../model/code-facts';
import type { Guard } from '../../../model/surface';
import {
  type Call,
  type ClassValue,
  decoratedWith,
  type ExternalValue,
  type FunctionValue,
  HOLE,
  instanceOf,
  is,
  isFunctionAt,
  known,
  symbolOf,
  type Tracer,
  type Value,
} from '../../api';
import type { Framework } from '../../framework';
import { callsIn, functionOf, seenAlone } from '../functions';
import { guardsOfHandler } from '../guards/judge';
import { guardsAmong, guardsAround, guardsOfDecorators, guardsOfView } from '../guards/layers';
import { plainTextsIn, textsIn } from '../values';
import { handlerOf, refusesMethod, wrapperOf, writtenName } from './handlers';
import { fromConverterSyntax } from './patterns';
import { calledRouter, keyword, PYTHON_VERBS, pythonRoutersOf, type RouterLibrary, viewMethod } from './python-routers';
import { addEndpoints, type Endpoints, type Router } from './routers';
import { maySetUpRoutes } from './setup-calls';

const MAX_WRAPPERS = 3;

function isCall(expr: Expr): expr is Extract<Expr, { kind: 'call' }> {
  return typeof expr === 'object' && expr?.kind === 'call';
}

export function routeDecorators(
  library: RouterLibrary,
  target: FunctionValue | ClassValue,
  decorators: readonly Expr[],
  tracer: Tracer,
): { call: Call; router: Router }[] {
  return decorators.filter(isCall).flatMap(({ index }) => {
    const call = tracer.evaluator.callAt(target.closure, index);
    const router = routerOfDecorator(library, call, tracer);
    return router ? [{ call, router }] : [];
  });
}

/** `router.get("/a")(view)`: the call that makes the decorator, where it is applied by hand. */
export function appliedDecorator(
  library: RouterLibrary,
  { callee, count }: Call,
  tracer: Tracer,
): { call: Call; router: Router } | undefined {
  const call = count === 1 && is(callee, 'external') ? callee.call : undefined;
  const router = call && routerOfDecorator(library, call, tracer);
  return call && router && { call, router };
}

function routerOfDecorator(library: RouterLibrary, call: Call, tracer: Tracer): Router | undefined {
  const name = methodNameOf(call);
  if (!PYTHON_VERBS.includes(name) && !/^((api_)?route|api_operation|websocket|resource)$/.test(name)) return undefined;
  if (handsOverToBase(call)) return undefined;
  return calledRouter(library, call, tracer) ?? pythonRoutersOf(library, call.receiver, tracer)[0];
}

/** A router's subclass that overrides `api_route` declares no route by calling its base's, unless a caller gave it one. */
function handsOverToBase({ file, facts: { callee, scope }, frame }: Call): boolean {
  if (typeof callee !== 'object' || callee?.kind !== 'member' || frame.args) return false;
  const isSuper = typeof callee.object === 'object' && callee.object?.kind === 'super';
  return isSuper && file.scope(scope).owner.endsWith(`.${callee.name}`);
}

/** Also where `getattr` picked it. */
function methodNameOf({ name, callee }: Call): string {
  return name ?? (is(callee, 'external') ? callee.name : undefined) ?? '';
}

export function pathsOf(call: Call, prepare = (path: string): string => path): string[] {
  return textsIn(keyword(call, 'path', call.name === 'api_operation' ? 1 : 0) ?? keyword(call, 'rule'))
    .map(prepare)
    .map(fromConverterSyntax);
}

export function methodsOf(call: Call): string[] {
  if (PYTHON_VERBS.includes(methodNameOf(call))) return [methodNameOf(call)];
  if (/websocket/i.test(call.name ?? '')) return ['WS'];
  const listed = plainTextsIn(keyword(call, 'methods', call.name === 'api_operation' ? 0 : undefined));
  return listed.length ? listed : ['GET'];
}

export function addTarget(
  call: Call,
  router: Router,
  target: Value | undefined,
  paths: string[],
  tracer: Tracer,
  { guards = [], aliases }: Pick<Endpoints, 'guards' | 'aliases'> = {},
): void {
  const value = known(target ?? null);
  // A router's subclass passes on what its own decorator was given, and that is read where it is used.
  if (is(call.receiver, 'instance') && !call.receiver.creation && paths.every((it) => it === HOLE)) return;
  const made = asViewIn(value);
  const view = made?.parent?.heir ?? value;
  // A helper that is told the path stands for all of its callers' routes.
  const teller = pathsOf(seenAlone(call)).every((it) => it === HOLE) ? call.frame.caller : undefined;
  if (is(view, 'class'))
    return addView(call, router, view, paths, tracer, {
      guards: made && guardsAround(tracer, value),
      aliases,
      declaredBy: teller,
    });
  const endpoints = {
    methods: methodsOf(call),
    paths,
    handler: handlerOf(value),
    code: value,
    guards: [...guards, ...guardsOfView(tracer, value)],
    aliases,
    declaredBy: ownDecorator(tracer, call, value) ?? teller,
  };
  addEndpoints(
    tracer,
    call,
    router,
    is(value, 'function') ? throughWrapper(tracer, call, value, endpoints) : endpoints,
  );
}

/** What `View.as_view(…)` gave, also inside wrappers such as `login_required(…)`. */
export function asViewIn(value: Value | undefined, depth = 0): ExternalValue | undefined {
  if (is(value, 'external') && value.parent?.name === 'as_view') return value;
  const wrapper = value !== undefined && depth < MAX_WRAPPERS ? wrapperOf(value) : undefined;
  return wrapper && asViewIn(wrapper.at(0), depth + 1);
}

/** The view that a route decorator of the project's stands on, where it registers an inner function that calls it. */
export function viewBehind(tracer: Tracer, wrapper: FunctionValue): FunctionValue | undefined {
  const view = decoratedWith(wrapper.closure);
  return view && callsIn(tracer, wrapper).some(({ callee }) => isFunctionAt(callee, view)) ? view : undefined;
}

/** Endpoints of such an inner function are those of its view, and pass the checks of both. */
export function throughWrapper(tracer: Tracer, call: Call, wrapper: FunctionValue, endpoints: Endpoints): Endpoints {
  const view = viewBehind(tracer, wrapper);
  if (!view) return endpoints;
  const decorator = tracer.originOf(call);
  const { guards = [], runs = [] } = endpoints;
  return {
    ...endpoints,
    handler: symbolOf(view),
    declaredBy: decorator,
    runs: [...runs, symbolOf(wrapper) ?? []].flat(),
    guards: [...guards, ...guardsOfHandler(tracer, wrapper), ...guardsOfDecorators(tracer, view, decorator)],
  };
}

/** The project's own decorator on `view`, if that is what makes `call`. */
function ownDecorator(tracer: Tracer, call: Call, view: Value): Call | undefined {
  if (!is(view, 'function')) return undefined;
  const origin = tracer.originOf(call);
  const { decorators = [] } = view.file.scope(view.scope);
  const isOnView = origin.file === view.file && decorators.some((it) => isCall(it) && it.index === origin.index);
  return isOnView ? origin : undefined;
}

/** A class-based view has a method for each verb that it serves. */
export function addView(
  call: Call,
  router: Router,
  view: ClassValue,
  paths: string[],
  tracer: Tracer,
  { guards: around = [], ...naming }: Pick<Endpoints, 'guards' | 'aliases' | 'declaredBy'> = {},
): void {
  const allowed = plainTextsIn(keyword(call, 'methods')).map((method) => method.toLowerCase());
  const served = PYTHON_VERBS.filter(
    (verb) => (allowed.length === 0 || allowed.includes(verb)) && viewMethod(view, verb, tracer),
  );
  const listed = ['decorators', 'method_decorators'].map((name) => tracer.evaluator.ownMember(view, name));
  // Flask-RESTful also takes a list for each verb.
  const listedFor = (verb: string): Guard[] =>
    listed
      .map((it) => (is(it, 'object') ? it.get(verb) : it))
      .flatMap((it) => (is(it, 'array') ? guardsAmong(tracer, it) : []));
  for (const verb of served) {
    const handler = viewMethod(view, verb, tracer);
    const method = functionOf(tracer, handler);
    if (method && onlyRefusesMethod(method)) continue;
    const guards = [...around, ...listedFor(verb), ...guardsOfView(tracer, method)];
    const code = tracer.evaluator.member(instanceOf(view), verb);
    addEndpoints(tracer, call, router, { methods: [verb], paths, handler, code, guards, ...naming });
  }
  if (served.length === 0)
    addEndpoints(tracer, call, router, { methods: methodsOf(call), paths, handler: symbolOf(view), ...naming });
}

/** A base class's stand-in, which answers 405. */
export function onlyRefusesMethod({ file, scope }: FunctionValue): boolean {
  const [only, ...others] = file.scope(scope).calls.map((at) => file.code.calls[at]);
  return others.length === 0 && refusesMethod(file, only);
}

/** The names of a handler's decorators that are not its router's own. */
export function otherDecorators(library: RouterLibrary, handler: FunctionValue, tracer: Tracer): string[] {
  const isRouters = (decorator: Expr): boolean =>
    isCall(decorator) &&
    calledRouter(library, tracer.evaluator.callAt(handler.closure, decorator.index), tracer) !== undefined;
  const { decorators = [] } = handler.file.scope(handler.scope);
  return decorators.flatMap((it) => (isRouters(it) ? [] : (writtenName(handler, it) ?? [])));
}

/** What both kinds of library do alike with a decorated class, and with a function that is handed a router. */
export function classViewsAndSetup(library: RouterLibrary): Pick<Framework, 'onClass' | 'follows'> {
  return {
    onClass(value, tracer) {
      for (const { call, router } of routeDecorators(library, value, value.facts.decorators, tracer))
        addView(call, router, value, pathsOf(call), tracer);
    },
    follows: (call, tracer) =>
      maySetUpRoutes(call, tracer, library.packages, (value) => pythonRoutersOf(library, value, tracer).length > 0),
  };
}
