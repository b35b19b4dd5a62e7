import { is, keysOf } from '../api';
import type { Framework } from '../framework';
import { guardsAround } from '../shared/guards/layers';
import { handlerOf } from '../shared/routing/handlers';
import { fromColonSyntax } from '../shared/routing/patterns';
import { addEndpoint } from '../shared/routing/routers';
import { option } from '../shared/values';

/** The `routes` of `Bun.serve`, each a handler, a ready reply, or a table of methods. */
export const bun: Framework = {
  name: 'bun',
  language: 'javascript',

  onCall(call, tracer) {
    const { callee, evaluator } = call;
    if (call.name !== 'serve' || !is(callee, 'external') || (callee.path !== 'Bun.serve' && callee.package !== 'bun'))
      return;
    const routes = option(evaluator, call.at(0), 'routes') ?? null;
    const at = tracer.locate(call.file, call.facts.line);
    for (const path of keysOf(evaluator, routes)) {
      const route = evaluator.member(routes, path);
      for (const method of is(route, 'object') ? route.keys() : ['ANY']) {
        const handler = is(route, 'object') ? route.get(method) : route;
        const handling = { handler: handlerOf(handler), guards: guardsAround(tracer, handler), middleware: [] };
        addEndpoint(tracer, { framework: 'bun', method, path: fromColonSyntax(path), at, ...handling });
      }
    }
  },
};
