import type { Guard, RequestTest } from '../../model/surface';
import { type Call, invoke, is, plainText, type Tracer, type Value } from '../api';
import { callsIn, mayBeReached } from '../shared/functions';
import { guardsWritten } from '../shared/guards/layers';
import { blindTo } from '../shared/guards/picking/assemble';
import { all, matches } from '../shared/guards/picking/request-test';
import type { MiddlewareFinding } from '../shared/routing/findings';
import { writtenName } from '../shared/routing/handlers';
import { isImportedByComputedName, isPath, noteMounted } from '../shared/routing/node-calls';
import { type NodeRouter, nodeRoutersOf, pathsAt } from '../shared/routing/node-routers';
import { codeRunBy } from '../shared/routing/own-middleware';
import { WILDCARD } from '../shared/routing/path-guards';
import { addRequestHooks, behind } from '../shared/routing/request-hooks';
import { addMount, anyRouterLike } from '../shared/routing/routers';
import { flattened, plainTextsIn } from '../shared/values';
import { verb } from './verbs';

const SENDS_REPLY = /^(send|sendStatus|json|end|redirect|render)$/;
const NOT_FOUND = 404;

/** A path such as `/^(?!\/public)/` is no prefix, but picks all others. */
function exclusionOf(use: Call): RequestTest | undefined {
  const path = use.at(0);
  return is(path, 'pattern') && path.source.includes('(?!') ? matches('path', path.source, path.flags) : undefined;
}

export function use(call: Call, router: NodeRouter, tracer: Tracer): void {
  // A loop over a folder's files may pass some over.
  if (call.frame.round !== '' && !mayBeReached(call)) return;
  if (answersItself(call, router)) return verb(call, 'all', router, tracer);
  const first = isPath(call, 0) ? 1 : 0;
  const exclusion = exclusionOf(call);
  const prefixes = first && !exclusion ? pathsAt(call, 0) : [''];
  const before: string[] = [];
  const guards: Guard[] = [];
  // Express takes the path of a mount off the request.
  const guardsBelow = (prefix: string): Guard[] =>
    router.framework === 'express' ? blindTo(prefix, guards) : [...guards];
  const mount = (child: NodeRouter, path = ''): void => {
    for (const prefix of prefixes)
      addMount(tracer, call, router, child, {
        prefix: `${prefix}/${path}`,
        middleware: [...before],
        guards: guardsBelow(prefix),
        fallsThrough: true,
      });
  };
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
    for (const { child, path } of mounted) mount(child, path);
    const name = writtenName(call, call.facts.args[position]);
    if (mounted.some(({ child }) => !child.isForeign)) mountsRouter = true;
    else if (name !== undefined && !/(^|\.)(routes|allowedMethods)$/.test(name)) before.push(name);
    const own = mountsRouter ? [] : guardsWritten(tracer, call.facts.args.slice(position, position + 1), call.frame);
    guards.push(...own.map((it) => (exclusion ? { ...it, picks: all([exclusion, it.picks ?? true]) } : it)));
    for (const child of mounted.length === 0 ? routersCalledBy(given, tracer) : []) mount(child);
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

/** `app.use('/health', (request, response) => response.send())` has no next step to go to, and so is a route. */
function answersItself(use: Call, { framework, isForeign }: NodeRouter): boolean {
  const isUnderPath = framework === 'express' && !isForeign && /^\/[^*]+$/.test(plainText(use.at(0)) ?? '');
  const handler = isUnderPath ? use.at(use.count - 1) : undefined;
  if (!is(handler, 'function') || handler.file.scope(handler.scope).parameters.length !== 2) return false;
  const calls = callsIn(use, handler);
  const isFallback = calls.some(({ args }) => args.includes(NOT_FOUND));
  return !isFallback && calls.some(({ name = '' }) => SENDS_REPLY.test(name));
}

/** A router, or a function that makes or imports one. */
function routersMadeBy(value: Value | undefined, tracer: Tracer): NodeRouter[] {
  const { evaluator } = tracer;
  const made = is(value, 'function') ? invoke(evaluator, value) : value;
  const routers = nodeRoutersOf(is(made, 'module') ? evaluator.member(made, 'default') : made, tracer);
  return routers.filter(({ isForeign }) => !isForeign);
}

/** `(request, response, next) => router(request, response, next)` */
function routersCalledBy(middleware: Value | undefined, tracer: Tracer): NodeRouter[] {
  if (!is(middleware, 'function')) return [];
  const [request, , next] = middleware.file.scope(middleware.scope).parameters;
  const handingOn = (next ? callsIn(tracer, middleware) : []).filter(
    ({ file, facts: { args } }) => args.length === 3 && file.lastNameOf(args[0]) === request?.name,
  );
  return handingOn
    .flatMap((it) => nodeRoutersOf(it.name === 'handle' ? it.receiver : it.callee, tracer))
    .filter(({ isForeign }) => !isForeign);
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
