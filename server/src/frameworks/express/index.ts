import type { Guard, RequestTest } from '../../model/surface';
import { type Call, invoke, is, plainText, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { mayBeReached } from '../shared/functions';
import { noteDeclaration } from '../shared/gaps';
import { guardsAmong, guardsOfArguments, guardsWritten } from '../shared/guards/layers';
import { blindTo } from '../shared/guards/picking/assemble';
import { all, matches } from '../shared/guards/picking/request-test';
import { codeHeldBy } from '../shared/held-code';
import type { MiddlewareFinding, RouterFinding } from '../shared/routing/findings';
import { handlerAt, handlerOf, middlewareNames, namesIn, writtenName } from '../shared/routing/handlers';
import { isImportedByComputedName, isPath, mayBeHandler, noteMounted, receiversOf } from '../shared/routing/node-calls';
import {
  FASTIFY_HOOKS,
  FASTIFY_STEPS,
  NODE_ROUTER_PACKAGES,
  type NodeRouter,
  nodeRoutersOf,
  pathsAt,
} from '../shared/routing/node-routers';
import { VERBS } from '../shared/routing/node-verbs';
import { codeRunBy, wrapperCodeOf } from '../shared/routing/own-middleware';
import { addGuardsFor, endsInGuard, onlyGuards, WILDCARD } from '../shared/routing/path-guards';
import { addRequestHooks, behind } from '../shared/routing/request-hooks';
import { addEndpoints, addMount, anyRouterLike } from '../shared/routing/routers';
import { maySetUpRoutes } from '../shared/routing/setup-calls';
import { flattened, option, plainTextsIn } from '../shared/values';
import { readRegistration } from './registries';

const ADDS_HOOK = /^(addHook|setErrorHandler|onError)$/;

/** Express's way of routing, which Koa, Hono, Fastify and many others share: verbs that take a path, and `use`. */
export const express: Framework = {
  name: 'express',
  language: 'javascript',
  packages: [NODE_ROUTER_PACKAGES],

  onCall(call, tracer) {
    const name = call.name ?? '';
    readRegistration(call, tracer);
    if (hasComputedVerb(call, tracer)) noteDeclaration(tracer, call, 'route', name !== '');
    if (name === 'param' && call.count === 2) return readLoader(call, tracer);
    if (name === 'register' || name === 'redirect') return readKoaRoute(call, tracer);
    for (const router of ADDS_HOOK.test(name) ? receiversOf(call, tracer) : [])
      addRequestHooks(tracer, call.args, behind(router));
    if (!VERBS.has(name) && name !== 'use' && name !== 'prefix' && !isQueryRoute(call)) return;
    for (const router of receiversOf(call, tracer)) {
      if (name === 'use') use(call, router, tracer);
      else if (name === 'prefix')
        tracer.emit<RouterFinding>({ kind: 'router', id: router.id, prefix: `${pathsAt(call, 0)[0] ?? ''}/` });
      else verb(call, name, router, tracer);
    }
  },

  follows: (call, tracer) =>
    maySetUpRoutes(call, tracer, NODE_ROUTER_PACKAGES, (value) =>
      nodeRoutersOf(value, tracer).some((it) => !it.isForeign),
    ),
};

/** Koa's `register(path, methods, middleware)`, and `redirect(from, to)`, which answers every method. */
function readKoaRoute(call: Call, tracer: Tracer): void {
  const routers = call.count > 1 ? receiversOf(call, tracer) : [];
  for (const router of routers.filter(({ framework, isRoot }) => framework === 'koa' && !isRoot)) {
    const isRedirect = call.name === 'redirect';
    addEndpoints(tracer, call, router, {
      methods: isRedirect ? ['all'] : plainTextsIn(call.at(1)),
      paths: pathsAt(call, 0),
      handler: isRedirect ? undefined : handlerAt(call, 2),
      middleware: [],
      guards: isRedirect ? [] : guardsOfArguments(tracer, call, 2, flattened(call.at(2)).at(-1)),
    });
  }
}

/** `router.param('id', load)` runs for the router's routes that have that parameter. */
function readLoader(call: Call, tracer: Tracer): void {
  for (const { id } of receiversOf(call, tracer)) {
    const [runs, parameter] = [codeRunBy(call.evaluator, [call.at(1)]), plainText(call.at(0))];
    if (parameter)
      tracer.emit<MiddlewareFinding>({
        kind: 'middleware',
        router: id,
        prefix: '',
        names: [],
        guards: [],
        runs,
        parameter,
      });
  }
}

/** `router[method](path, handler)`. */
function hasComputedVerb({ facts: { callee }, count, evaluator, frame }: Call, tracer: Tracer): boolean {
  if (count < 2 || typeof callee !== 'object' || callee?.kind !== 'index') return false;
  return nodeRoutersOf(evaluator.evaluate(callee.object, frame), tracer).some(({ isForeign }) => !isForeign);
}

/** Most calls of that name go to a database. */
function isQueryRoute({ name, facts }: Call): boolean {
  const [path] = facts.args;
  return name === 'query' && typeof path === 'string' && /^\/(?!\*)/.test(path);
}

function verb(call: Call, method: string, router: NodeRouter, tracer: Tracer): void {
  const last = positionOfHandler(call);
  const hasPath = !router.paths || isPath(call, 0);
  // Koa's routes may be named: `get('user', '/users/:id', handler)`.
  const position = router.framework === 'koa' && call.count > 2 && typeof call.at(1) === 'string' ? 1 : 0;
  const first = hasPath ? position + 1 : 0;
  if (last < first || (router.isForeign && !(isPath(call, 0) && call.args.some(mayBeHandler)) && !router.paths)) return;
  // A row of a table that has no handler: the router would throw, so the code skips it.
  if (call.at(last) === null && call.frame.caller) return;
  if (hasPath && handsOverToRouter(call, last, router, tracer)) return;
  if (hasPath && onlyGuards(call, position, tracer)) return addGuardsFor(call, position, [method], router, tracer);
  if (!hasPath && method === 'all' && endsInGuard(call, tracer)) return;
  const { forAll = [] } = router;
  const options = is(call.at(first), 'object') ? call.at(first) : undefined;
  const hooks = FASTIFY_HOOKS.flatMap((hook) => namesIn(option(call.evaluator, options, hook)));
  const hookGuards = FASTIFY_HOOKS.flatMap((hook) => guardsAmong(tracer, option(call.evaluator, options, hook)));
  const steps = FASTIFY_STEPS.map((hook) => option(call.evaluator, options, hook));
  const chain = call.args.slice(options ? first + 1 : first, last + 1).flatMap(flattened);
  addEndpoints(tracer, call, router, {
    methods: [method],
    paths: hasPath ? pathsAt(call, position) : (router.paths ?? []),
    handler: options && last === first ? handlerOf(option(call.evaluator, options, 'handler')) : handlerAt(call, last),
    code: chain.at(-1),
    middleware: [...hooks, ...middlewareNames(call, options ? first + 1 : first, last)],
    runs: [...codeRunBy(call.evaluator, [...steps, ...chain.slice(0, -1)]), ...wrapperCodeOf(chain.at(-1))],
    mayRun: chain.filter((it) => it === chain.at(-1) || isValidator(it)).flatMap(codeHeldBy),
    guards: [
      ...hookGuards,
      ...forAll.flatMap(({ facts, frame }) => guardsWritten(tracer, facts.args, frame)),
      ...guardsOfArguments(tracer, call, options ? first + 1 : first, flattened(call.at(last)).at(-1)),
    ],
  });
}

/** `app.all('/orders*', router)`: unlike `use`, a verb leaves the whole path for that router to match. */
function handsOverToRouter(call: Call, position: number, parent: NodeRouter, tracer: Tracer): boolean {
  if (parent.framework !== 'express' || !pathsAt(call, 0).some((it) => WILDCARD.test(it))) return false;
  const children = nodeRoutersOf(call.at(position), tracer).filter(({ isForeign }) => !isForeign);
  const guards = children.length > 0 ? guardsWritten(tracer, call.facts.args.slice(1, position), call.frame) : [];
  for (const child of children)
    addMount(tracer, call, parent, child, { prefix: '', middleware: middlewareNames(call, 1, position), guards });
  return children.length > 0;
}

/** Other packages' middleware is mostly given settings, which would take long to search. */
function isValidator(middleware: Value): boolean {
  return is(middleware, 'external') && /validat|celebrate|multer/.test(middleware.package);
}

/** The last argument, but for error handlers after it, which Express tells by their four parameters. */
function positionOfHandler(call: Call): number {
  const handlesErrors = (value: Value | undefined): boolean =>
    is(value, 'function') && value.file.scope(value.scope).parameters.length === 4;
  let position = call.count - 1;
  while (position > 1 && handlesErrors(call.at(position))) position--;
  return position;
}

/** A path such as `/^(?!\/public)/` is no prefix, but picks all others. */
function exclusionOf(use: Call): RequestTest | undefined {
  const path = use.at(0);
  return is(path, 'pattern') && path.source.includes('(?!') ? matches('path', path.source, path.flags) : undefined;
}

function use(call: Call, router: NodeRouter, tracer: Tracer): void {
  // A loop over a folder's files may pass some over.
  if (call.frame.round !== '' && !mayBeReached(call)) return;
  const first = isPath(call, 0) ? 1 : 0;
  const exclusion = exclusionOf(call);
  const prefixes = first && !exclusion ? pathsAt(call, 0) : [''];
  const before: string[] = [];
  const guards: Guard[] = [];
  // Express takes the path of a mount off the request.
  const guardsBelow = (prefix: string): Guard[] =>
    router.framework === 'express' ? blindTo(prefix, guards) : [...guards];
  let mountsRouter = false;
  for (let position = first; position < call.count; position++) {
    const given = call.at(position);
    // `koa-route` makes middleware of one route.
    if (is(given, 'external') && given.package === 'koa-route' && given.call) {
      verb(given.call, given.call.name ?? '', router, tracer);
      continue;
    }
    const mounted = flattened(given).flatMap((value) => mountedIn(value, tracer, 0));
    if (mounted.length === 0 && isImportedByComputedName(call.file, call.facts.args[position]))
      mounted.push({ child: anyRouterLike(tracer, router), path: '' });
    for (const { child, path } of mounted) {
      for (const prefix of prefixes)
        addMount(tracer, call, router, child, {
          prefix: `${prefix}/${path}`,
          middleware: [...before],
          guards: guardsBelow(prefix),
          fallsThrough: true,
        });
    }
    const name = writtenName(call, call.facts.args[position]);
    if (mounted.some(({ child }) => !child.isForeign)) mountsRouter = true;
    else if (name !== undefined && !/(^|\.)(routes|allowedMethods)$/.test(name)) before.push(name);
    const own = mountsRouter ? [] : guardsWritten(tracer, call.facts.args.slice(position, position + 1), call.frame);
    guards.push(...own.map((it) => (exclusion ? { ...it, picks: all([exclusion, it.picks ?? true]) } : it)));
  }
  if (first && call.count > 1 && !router.isForeign && guards.length === 0) noteMounted(tracer, call);
  for (const prefix of router.isForeign ? [] : prefixes)
    addRequestHooks(tracer, call.args.slice(first), behind(router, prefix));
  // What runs for the whole application would put its tables on every trace.
  const runs = router.isRoot && !first ? [] : codeRunBy(call.evaluator, call.args.slice(first));
  if (mountsRouter || before.length + guards.length + runs.length === 0 || router.isForeign) return;
  const at = tracer.locate(call.file, call.facts.line);
  for (const prefix of prefixes) {
    tracer.emit<MiddlewareFinding>({
      kind: 'middleware',
      router: router.id,
      prefix: `${router.base}/${prefix}`,
      isExact: (router.framework === 'hono' && first > 0 && !WILDCARD.test(prefix)) || undefined,
      names: before,
      runs,
      guards: guardsBelow(prefix),
      at,
    });
  }
}

/** A router, or a function that makes or imports one. */
function routersMadeBy(value: Value | undefined, tracer: Tracer): NodeRouter[] {
  const { evaluator } = tracer;
  const made = is(value, 'function') ? invoke(evaluator, value) : value;
  const routers = nodeRoutersOf(is(made, 'module') ? evaluator.member(made, 'default') : made, tracer);
  return routers.filter(({ isForeign }) => !isForeign);
}

/** The routers in an argument of `use`, also inside `koa-mount`, `koa-compose` and a lazy loader. */
function mountedIn(value: Value, tracer: Tracer, depth: number): { child: NodeRouter; path: string }[] {
  if (is(value, 'external') && value.package === 'express-lazy-router' && value.call)
    return routersMadeBy(value.call.at(0), tracer).map((child) => ({ child, path: '' }));
  const call =
    is(value, 'external') && /^koa-(mount|compose|combine-routers)$/.test(value.package) ? value.call : undefined;
  if (!call || depth > 3) return nodeRoutersOf(value, tracer).map((child) => ({ child, path: '' }));
  const [prefix = ''] = plainTextsIn(call.at(0)).length || isPath(call, 0) ? pathsAt(call, 0) : [];
  const inner = call.args.flatMap((argument) => flattened(argument)).flatMap((it) => mountedIn(it, tracer, depth + 1));
  return inner.map(({ child, path }) => ({ child, path: `${prefix}/${path}` }));
}
