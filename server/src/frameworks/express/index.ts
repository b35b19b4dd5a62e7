import { type Call, plainText, type Tracer } from '../api';
import type { Framework } from '../framework';
import { noteDeclaration } from '../shared/gaps';
import { guardsOfArguments } from '../shared/guards/layers';
import type { MiddlewareFinding, RouterFinding } from '../shared/routing/findings';
import { handlerAt } from '../shared/routing/handlers';
import { receiversOf } from '../shared/routing/node-calls';
import { NODE_ROUTER_PACKAGES, nodeRoutersOf, pathsAt } from '../shared/routing/node-routers';
import { VERBS } from '../shared/routing/node-verbs';
import { codeRunBy } from '../shared/routing/own-middleware';
import { addRequestHooks, behind } from '../shared/routing/request-hooks';
import { addEndpoints } from '../shared/routing/routers';
import { maySetUpRoutes } from '../shared/routing/setup-calls';
import { flattened, plainTextsIn } from '../shared/values';
import { readRegistration } from './registries';
import { use } from './use';
import { verb } from './verbs';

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
