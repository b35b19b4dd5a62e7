import { type Call, is, type Tracer, type Value } from '../api';
import { guardsAmong, guardsOfArguments, guardsWritten } from '../shared/guards/layers';
import { codeHeldBy } from '../shared/held-code';
import { handlerAt, handlerOf, middlewareNames, namesIn } from '../shared/routing/handlers';
import { isPath, mayBeHandler } from '../shared/routing/node-calls';
import { FASTIFY_HOOKS, FASTIFY_STEPS, type NodeRouter, nodeRoutersOf, pathsAt } from '../shared/routing/node-routers';
import { codeRunBy, wrapperCodeOf } from '../shared/routing/own-middleware';
import { addGuardsFor, endsInGuard, onlyGuards, WILDCARD } from '../shared/routing/path-guards';
import { addEndpoints, addMount } from '../shared/routing/routers';
import { flattened, option } from '../shared/values';

export function verb(call: Call, method: string, router: NodeRouter, tracer: Tracer): void {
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
