import type { NodeId } from '../../model/ids';
import { arrayOf, type Call, is, known, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { guardsAmong, guardsOfArguments } from '../shared/guards/layers';
import { handlerAt, handlerOf, middlewareNames, namesIn } from '../shared/routing/handlers';
import { noteMounted, receiversOf } from '../shared/routing/node-calls';
import { type NodeRouter, nodeRoutersOf, pathsAt } from '../shared/routing/node-routers';
import { addGuardsFor, onlyGuards } from '../shared/routing/path-guards';
import { fromColonSyntax } from '../shared/routing/patterns';
import { addEndpoints, addMount } from '../shared/routing/routers';
import { flattened, option, textsIn } from '../shared/values';

const METHODS = new Set(['route', 'mount', 'on', 'openapi', 'openapiRoutes', 'doc', 'doc31']);

/** What Hono adds to Express's way of routing. */
export const honoRoutes: Framework = {
  name: 'hono',
  language: 'javascript',
  packages: ['hono', '@hono/zod-openapi'],

  libraryResult: (call, { name }) => (name === 'createHandlers' ? arrayOf(call.args) : undefined),

  onCall(call, tracer) {
    if (!METHODS.has(call.name ?? '')) return;
    for (const router of receiversOf(call, tracer)) if (router.framework === 'hono') read(call, router, tracer);
  },
};

function read(call: Call, router: NodeRouter, tracer: Tracer): void {
  const last = call.count - 1;
  switch (call.name) {
    case 'route':
      if (call.count > 1) noteMounted(tracer, call);
      for (const child of nodeRoutersOf(call.at(1), tracer)) {
        for (const prefix of pathsAt(call, 0)) addMount(tracer, call, router, child, { prefix, fallsThrough: true });
      }
      return;
    case 'mount':
      return mountHandler(call, router, tracer);
    case 'on': {
      if (onlyGuards(call, 1, tracer)) return addGuardsFor(call, 1, textsIn(call.at(0)), router, tracer);
      const [handler, middleware] = [handlerAt(call, last), middlewareNames(call, 2, last)];
      return addEndpoints(tracer, call, router, {
        methods: textsIn(call.at(0)),
        paths: pathsAt(call, 1),
        handler,
        middleware,
        guards: guardsOfArguments(tracer, call, 2, call.at(last)),
      });
    }
    case 'openapi':
      return openApiRoute(call, router, tracer, call.at(0), handlerAt(call, 1));
    case 'openapiRoutes':
      for (const entry of flattened(call.at(0)).map(definitionOf)) {
        openApiRoute(
          call,
          router,
          tracer,
          option(call.evaluator, entry, 'route'),
          handlerOf(option(call.evaluator, entry, 'handler')),
        );
      }
      return;
    default:
      return addEndpoints(tracer, call, router, { methods: ['get'], paths: pathsAt(call, 0) });
  }
}

/** `mount('/beds', other.fetch)` hands all below a path to another application, of any framework. */
function mountHandler(call: Call, router: NodeRouter, tracer: Tracer): void {
  const given = call.at(1);
  const application = is(given, 'external') && given.name === 'fetch' ? given.parent : undefined;
  const children = nodeRoutersOf(application, tracer).filter(({ isForeign }) => !isForeign);
  for (const prefix of pathsAt(call, 0)) {
    for (const child of children) addMount(tracer, call, router, child, { prefix });
    if (children.length === 0)
      addEndpoints(tracer, call, router, { methods: ['all'], paths: [`${prefix}/*`], handler: handlerAt(call, 1) });
  }
}

/** `createRoute({...})` only returns what it is given. */
function definitionOf(value: Value | undefined): Value | undefined {
  const present = known(value ?? null);
  return is(present, 'external') ? present.call?.at(0) : present;
}

function openApiRoute(
  call: Call,
  router: NodeRouter,
  tracer: Tracer,
  route: Value | undefined,
  handler: NodeId | undefined,
): void {
  const field = (name: string): Value | undefined => option(call.evaluator, definitionOf(route), name);
  const paths = textsIn(field('path')).map(fromColonSyntax);
  addEndpoints(tracer, call, router, {
    methods: textsIn(field('method')),
    paths,
    handler,
    middleware: namesIn(field('middleware')),
    guards: guardsAmong(tracer, field('middleware')),
  });
}
