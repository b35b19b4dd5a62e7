import { is, plainText } from '../api';
import type { Framework } from '../framework';
import { nextPathOf } from '../next';
import { handlerAt } from '../shared/routing/handlers';
import { builderCalls, leastGuarded, proceduresOf } from '../shared/routing/procedures';
import { addEndpoint, type Endpoint } from '../shared/routing/routers';
import { option, textsIn } from '../shared/values';
import { guardsOfProcedure } from './routers';

const PACKAGES = /^trpc-(to-)?openapi$/;

/** A procedure with `openapi` in its meta has a REST route too. */
export const trpcOpenApi: Framework = {
  name: 'trpc openapi',
  language: 'javascript',
  packages: [PACKAGES],
  onCall(call, tracer) {
    const { callee, evaluator } = call;
    if (!is(callee, 'external') || !PACKAGES.test(callee.package) || !callee.name?.startsWith('createOpenApi')) return;
    // Express's middleware gets its path from the `use` that takes it.
    const router = callee.name === 'createOpenApiExpressMiddleware' ? tracer.identify(call) : undefined;
    const endpoints = textsIn(option(evaluator, call.at(0), 'endpoint'));
    const ofFile = nextPathOf(tracer, call.file)?.path.replace(/\/\{[^/]*\}$/, '') ?? '';
    const procedures = proceduresOf(evaluator, option(evaluator, call.at(0), 'router'));
    const routes = procedures.flatMap(([, procedure]): Endpoint[] => {
      const meta = builderCalls(procedure, 'meta')
        .map((it) => option(evaluator, it.at(0), 'openapi'))
        .at(-1);
      const [method, path] = ['method', 'path'].map((it) => plainText(option(evaluator, meta, it)));
      const resolver = procedure.call;
      if (!method || !path || !resolver || option(evaluator, meta, 'enabled') === false) return [];
      const at = tracer.locate(resolver.file, resolver.facts.line);
      const handling = {
        handler: handlerAt(resolver, 0),
        middleware: [],
        guards: guardsOfProcedure(procedure, resolver, tracer),
      };
      const prefixes = endpoints.length > 0 ? endpoints : [ofFile];
      return prefixes.map((prefix) => ({
        framework: 'trpc openapi',
        router,
        method,
        path: prefix + path,
        at,
        ...handling,
      }));
    });
    for (const route of leastGuarded(routes)) addEndpoint(tracer, route);
  },
};
