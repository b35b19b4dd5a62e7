import type { ScopeFact } from '../../model/code-facts';
import { type Location, MODULE_SYMBOL, type NodeId, symbolId } from '../../model/ids';
import type { Guard } from '../../model/surface';
import {
  type Call,
  callBack,
  type FunctionValue,
  is,
  itemsOf,
  known,
  objectOf,
  type ObjectValue,
  stepsOf,
  symbolOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { attribute, tagOf } from '../shared/elements';
import type { EntryFinding } from '../shared/entries/findings';
import { callsIn, decoratorCallsOf, functionOf, seenAlone } from '../shared/functions';
import { noteDeclaration } from '../shared/gaps';
import { describeGuards } from '../shared/guards/describe';
import { handlerOf, namesIn } from '../shared/routing/handlers';
import { finishPattern, fromColonSyntax, fromTanStackSyntax } from '../shared/routing/patterns';
import { entriesOf } from '../shared/tables/reading/values';
import { callNamed, flattened, option, plainTextsIn, textsIn } from '../shared/values';
import { childRoutesOf, moduleOptionsOf } from './angular-modules';

const ROUTERS = /^(react-router(-dom)?|vue-router|@angular\/router|@solidjs\/router|wouter|@tanstack\/\w+-router)$/;
const TAKES_ROUTES = /^(create(Browser|Hash|Memory)?Router|useRoutes|provideRouter|forRoot|addRoute|VueRouter)$/;
const RENDERS_ROUTES = /^[a-z]\w*Route(s|List|Tree|Elements)?$/;
const ANGULAR_GUARDS = ['canActivate', 'canActivateChild', 'canMatch', 'canLoad'];
/** A component around a page, or an entry of a Vue route's `meta`, that keeps strangers out. */
const GUARD_NAME =
  /^(requires?(auth|login|admin|role|user|permission)|(protected|private|authenticated|admin)route|auth(guard|required)|(protected|authorities|(allowed|required)?(roles|permissions))$)/i;
const MAX_NESTING = 8;
const MAX_COMPONENTS = 60;

/** What the routes above pass down. */
interface Parent {
  path: string;
  guards: Guard[];
  /** Their layouts, loaders and resolvers. */
  runs: NodeId[];
  depth: number;
  /** The path of the route that renders these, in a `<Routes>` of their own. Even a leading slash starts there. */
  base: string;
  trace?: string;
}

const ROOT: Parent = { path: '', guards: [], runs: [], depth: 0, base: '' };

/** The screens of routers that are configured in code, as objects or as `<Route>` elements. */
export const screens: Framework = {
  name: 'ui routers',
  language: 'javascript',
  packages: [ROUTERS],

  onCall(call, tracer) {
    const callee = known(call.callee);
    if (is(callee, 'function')) return readRendered(tracer, call, callee);
    if (!is(callee, 'external') || !ROUTERS.test(callee.package)) return;
    const fileRoute = /^create(Lazy)?FileRoute\(\)$/.test(callee.path) ? callee.call : undefined;
    if (fileRoute) {
      const path = fromTanStackSyntax(plainTextsIn(fileRoute.at(0)).join());
      if (!/\/_[^/]*$/.test(plainTextsIn(fileRoute.at(0)).join()))
        readRoute(tracer, call, tanStackRoute(call, path), ROOT);
    } else if (callee.path === 'createRoute') {
      const hasPath = option(call.evaluator, call.at(0), 'path') !== undefined;
      if (hasPath) readRoute(tracer, call, tanStackRoute(call, fromTanStackSyntax(pathOfCreated(call))), ROOT);
    } else if (TAKES_ROUTES.test(callee.name ?? call.name ?? '')) {
      const given = option(call.evaluator, is(call.at(0), 'object') ? call.at(0) : null, 'routes') ?? call.at(0);
      noteDeclaration(tracer, call, 'screen', !isMadeAtRunTime(given));
      readRoutes(tracer, call, plainRoutes(call) ?? call.at(0), ROOT);
    }
  },

  onClass(module, tracer) {
    const isOfApplication = option(tracer.evaluator, moduleOptionsOf(tracer, module), 'bootstrap') !== undefined;
    const [decorator] = isOfApplication ? decoratorCallsOf(tracer, module.facts.decorators, module.closure) : [];
    if (decorator) readRoutes(tracer, decorator, module, ROOT);
  },

  onElement(element, tracer) {
    if (isRouteElement(element)) readElement(tracer, element, ROOT);
  },
};

/** `renderRoutes(config)`: the project's own function turns a tree of route objects into elements. */
function readRendered(tracer: Tracer, call: Call, renderer: FunctionValue): void {
  const routes = RENDERS_ROUTES.test(call.name ?? '') && call.depth === 0 ? call.at(0) : undefined;
  if (!flattened(routes).some((it) => is(it, 'object'))) return;
  // Each element, read alone, gives a screen of no known path, which these replace.
  for (const element of callsIn(tracer, renderer).filter((it) => it.facts.form === 'jsx' && isRouteElement(it))) {
    const trace = [call, seenAlone(element)].map((it) => tracer.identify(it)).join('>');
    readRoutes(tracer, call, routes, { ...ROOT, trace });
  }
}

function tanStackRoute(call: Call, path: string): ObjectValue {
  const given = ['component', 'loader'].map((key) => [key, option(call.evaluator, call.at(0), key) ?? null] as const);
  return objectOf([...given, ['path', path]]);
}

/** TanStack's routes in code name their parent. */
function pathOfCreated(route: Call, depth = 0): string {
  const setting = (key: string): Value | undefined => option(route.evaluator, route.at(0), key);
  const parent = callNamed(known(callBack(route, setting('getParentRoute'), [])), 'createRoute');
  const above = parent && depth < MAX_NESTING ? pathOfCreated(parent, depth + 1) : '';
  return `${above}/${plainTextsIn(setting('path')).join()}`;
}

function readElement(tracer: Tracer, element: Call, outer: Parent): void {
  const around: Call[] = [];
  for (let at = element.facts.inside; at !== undefined; at = element.file.code.calls[at]?.inside)
    around.unshift(tracer.evaluator.callAt(element.frame, at));
  const parent = around.filter(isRouteElement).reduce((above, it) => below(above, routeOf(it)), outer);
  const trace = [outer.trace ?? [], tracer.identify(seenAlone(element))].flat().join('>');
  readRoute(tracer, element, routeOf(element), { ...parent, trace });
}

/** The `<Route>` elements that a component renders, itself or through others. */
function routesRenderedBy(tracer: Tracer, components: Value[]): Call[] {
  const routes: Call[] = [];
  const seen = new Set<ScopeFact>();
  const pending = [...components];
  for (const component of pending) {
    const code = functionOf(tracer, is(component, 'class') ? `${symbolOf(component)}.render` : handlerOf(component));
    if (!code || seen.has(code.file.scope(code.scope)) || seen.size >= MAX_COMPONENTS) continue;
    seen.add(code.file.scope(code.scope));
    const elements = callsIn(tracer, code).filter(({ facts }) => facts.form === 'jsx');
    const own = elements.filter((it) => isRouteElement(it) && ['path', 'index'].some((name) => attribute(it, name)));
    routes.push(...own);
    if (own.length === 0) pending.push(...elements.map(({ callee }) => callee));
  }
  return routes;
}

function plainRoutes(call: Call): Value | undefined {
  const routes = option(call.evaluator, call.at(0), 'routes');
  return flattened(routes).some((it) => is(it, 'object')) ? routes : undefined;
}

/** What a library's module exports is most likely made from the folder of pages, which is read. */
function isMadeAtRunTime(routes: Value | undefined): boolean {
  if (is(routes, 'array') && routes.rest === null) return true;
  return flattened(routes).some((it) =>
    is(it, 'external') ? stepsOf(it).some(({ call }) => call) && !ROUTERS.test(it.package) : is(it, 'unknown'),
  );
}

function isRouteElement(element: Call): boolean {
  return tagOf(element).endsWith('Route');
}

function routeOf(element: Call): ObjectValue {
  const written = ['path', 'index', 'element', 'component', 'Component'].map(
    (name) => [name, attribute(element, name) ?? null] as const,
  );
  return objectOf([...written, ['wrapper', tagOf(element)]]);
}

function readRoutes(tracer: Tracer, call: Call, routes: Value | undefined, parent: Parent): void {
  const listed = is(routes, 'class') ? childRoutesOf(tracer, routes) : flattened(routes);
  for (const route of parent.depth < MAX_NESTING ? listed : [])
    if (is(route, 'object')) for (const it of [route, ...aliasesOf(route)]) readRoute(tracer, call, it, parent);
}

/** Vue's `alias` shows a route under further paths. Its name still means the first. */
function aliasesOf(route: ObjectValue): ObjectValue[] {
  const paths = plainTextsIn(route.get('alias'));
  const shared = paths.length > 0 ? entriesOf(route).filter(([key]) => key !== 'path' && key !== 'name') : [];
  return paths.map((path) => objectOf([...shared, ['path', path]]));
}

function below(parent: Parent, route: ObjectValue): Parent {
  const [own = ''] = textsIn(route.get('path')).map(fromColonSyntax);
  const meta = route.get('meta');
  const flags = is(meta, 'object')
    ? meta.keys().filter((it) => meta.get(it) === true || itemsOf(meta.get(it)).length > 0)
    : [];
  const named = [...namesIn(route.get('element')), ...plainTextsIn(route.get('wrapper')), ...flags];
  const declared = [...ANGULAR_GUARDS, 'beforeEnter'].flatMap((it) => describeGuards(route.get(it)));
  return {
    ...parent,
    path: own.startsWith('/') ? parent.base + own : `${parent.path.replace(/\/\*$/, '')}/${own.replace('**', '*')}`,
    guards: [...parent.guards, ...named.filter((it) => GUARD_NAME.test(it)).map((name) => ({ name })), ...declared],
    runs: [...parent.runs, ...codeRunFor(route)],
    depth: parent.depth + 1,
  };
}

/** A function that is no symbol is left out: the one that holds it names every page. */
function codeRunFor(route: ObjectValue): NodeId[] {
  const resolvers = entriesOf(route.get('resolve')).map(([, resolver]) => resolver);
  return [route.get('loader'), route.get('action'), ...resolvers].flatMap((it) => handlerOf(it) ?? []);
}

function readRoute(tracer: Tracer, call: Call, route: ObjectValue, parent: Parent): void {
  const own = below(parent, route);
  const components = [
    ...flattened(route.get('element'))
      .flatMap((it) => (isAnonymous(it) ? (loaded(call, it, 'component') ?? []) : it))
      .reverse(),
    ...flattened(loaded(call, option(call.evaluator, route.get('components'), 'default'), 'component')),
    ...['Component', 'component', 'loadComponent', 'lazy'].flatMap((it) => loaded(call, route.get(it), it) ?? []),
  ];
  const { handler, at = tracer.locate(call.file, call.facts.line) } = pageAmong(tracer, components);
  const aroundChildren = { ...own, runs: handler ? [...own.runs, handler] : own.runs };
  const lazyChildren = loaded(call, route.get('loadChildren'));
  if (is(lazyChildren, 'unknown') || typeof lazyChildren === 'string') noteDeclaration(tracer, call, 'screen', false);
  for (const routes of [route.get('children'), lazyChildren]) readRoutes(tracer, call, routes, aroundChildren);

  const isAddressed = textsIn(route.get('path')).length > 0 || route.get('index') === true;
  const isRedirect = components.some((it) => is(it, 'external') && /^(Navigate|Redirect)$/.test(it.name ?? ''));
  if (!isAddressed || isRedirect || components.every((it) => it === null)) return;
  if (own.path.endsWith('/*') && own.depth < MAX_NESTING) {
    const outer = { ...own, base: own.path.slice(0, -2), trace: own.trace ?? tracer.identify(call) };
    for (const element of routesRenderedBy(tracer, components)) readElement(tracer, element, outer);
  }
  const aliases = plainTextsIn(route.get('name'));
  const screen = {
    name: finishPattern(own.path).pattern,
    guards: own.guards,
    runs: own.runs.length > 0 ? own.runs : undefined,
    trace: own.trace,
    // Its index route, if it has one, is what the path shows.
    isAuxiliary: itemsOf(route.get('children')).length > 0 || undefined,
    aliases: aliases.length ? aliases : undefined,
  };
  tracer.emit<EntryFinding>({ kind: 'entry', entry: 'screen', framework: 'ui routers', ...screen, at, handler });
}

function isAnonymous(value: Value): boolean {
  return is(value, 'function') && !value.file.scope(value.scope).named;
}

/** The component that shows a screen, and where it is written. */
function pageAmong(tracer: Tracer, components: Value[]): { handler?: NodeId; at?: Location } {
  const singleFile = components.find((it) => is(it, 'function') && it.scope === 0);
  if (is(singleFile, 'function'))
    return { handler: symbolId(singleFile.file.key, MODULE_SYMBOL), at: tracer.locate(singleFile.file, 1) };
  const handler = components.map((it) => handlerOf(it)).find(Boolean);
  const shown = components.find((it) => is(it, 'class') && symbolOf(it) === handler);
  if (is(shown, 'class')) return { handler, at: tracer.locate(shown.file, shown.facts.line) };
  const code = functionOf(tracer, handler);
  return { handler, at: code && tracer.locate(code.file, code.file.scope(code.scope).line) };
}

/** What `() => import('./page')` gives. Under `component`, a function of the project's is mostly the component itself. */
function loaded(call: Call, value: Value | undefined, key = ''): Value | undefined {
  if (!is(value, 'function') || key === 'Component' || value.scope === 0) return value;
  const result = known(callBack(call, value, []));
  if (!is(result, 'module')) return key === 'component' ? value : result;
  const members = ['default', 'Component'].map((name) => call.evaluator.member(result, name));
  return members.find((it) => it !== null && !is(it, 'unknown'));
}
