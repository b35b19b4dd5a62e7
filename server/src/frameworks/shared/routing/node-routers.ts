import { type Call, type ExternalValue, is, type Tracer, type Value } from '../../api';
import { flattened, option, textsIn } from '../values';
import { VERBS } from './node-verbs';
import { fromColonSyntax, fromRegularExpression, withOptionalParts } from './patterns';
import { externalsOf, type Router } from './routers';

/** A router of Express, Koa, Hono, Fastify or their kin. */
export interface NodeRouter extends Router {
  /** Set after Express's `route(path)`, whose verbs take no path. */
  paths?: string[];
  /** The calls of `all` on that route so far. What they were given runs before each later verb's handler. */
  forAll?: Call[];
}

/** Those that run before the handler. */
export const FASTIFY_HOOKS = ['onRequest', 'preParsing', 'preValidation', 'preHandler'];
/** With those that run after it. */
export const FASTIFY_STEPS = [...FASTIFY_HOOKS, 'preSerialization', 'onSend', 'onResponse'];

export const NODE_ROUTER_PACKAGES =
  /^(express|express-promise-router|koa|koa-router|@koa\/router|koa-mount|hono|@hono\/zod-openapi|fastify|fastify-plugin|@fastify\/type-provider-.*|fastify-type-provider-zod|restify|polka|@nestjs\/core)$/;

/** By package, then by what follows its import. */
const MAKERS: [packages: RegExp, path: RegExp, framework: string, isRoot: boolean][] = [
  [/^express$/, /^(Router|IRouter)(\(\)|<>)$/, 'express', false],
  [/^express$/, /^(\(\)|(Express|Application)<>)$/, 'express', true],
  [/^@nestjs\/core$/, /\.getHttpAdapter\(\)(\.getInstance\(\))?$/, 'express', true],
  [/^express-promise-router$/, /^\(\)$/, 'express', false],
  [/^(polka|restify)$/, /^(createServer)?\(\)$/, 'express', true],
  [/^koa$/, /^(\(\)|<>)$/, 'koa', true],
  [/^(koa-router|@koa\/router)$/, /^(Router)?(\(\)|<>)$/, 'koa', false],
  [/^(hono|@hono\/zod-openapi)$/, /^((OpenAPI)?Hono|createFactory\(\)\.createApp)\(\)$/, 'hono', true],
  [/^(hono|@hono\/zod-openapi)$/, /^(OpenAPI)?Hono<>$/, 'hono', false],
  [/^fastify$/, /^([fF]astify)?\(\)$/, 'fastify', true],
  [/^fastify$/, /^FastifyInstance<>$/, 'fastify', false],
];

/** Methods that give the router back, or something that stands for it. */
const CHAINED = new Set([
  ...VERBS,
  ...`use on route mount basePath prefix param openapi doc doc31 notFound onError set enable disable engine routes middleware
  callback register after addHook withTypeProvider decorate decorateRequest decorateReply setErrorHandler
  setNotFoundHandler setValidatorCompiler setSerializerCompiler`.split(/\s+/),
]);

/** Values that we hand to plugins ourselves, and the routers that they stand for. */
export const pluginInstances = new WeakMap<ExternalValue, NodeRouter>();

export function nodeRoutersOf(value: Value | undefined, tracer: Tracer): NodeRouter[] {
  return externalsOf(value, tracer).flatMap((external) => nodeRouter(external, tracer) ?? []);
}

export function nodeRouter(value: ExternalValue, tracer: Tracer): NodeRouter | undefined {
  const plugin = pluginInstances.get(value);
  if (plugin) return plugin;
  const { call, parent, parameter } = value;
  if (value.package === '' || value.name !== undefined || !parent || parameter) return undefined;
  const maker = MAKERS.find(([packages, path]) => packages.test(value.package) && path.test(value.path));
  if (maker) return made(call, tracer, { framework: maker[2], isRoot: maker[3] }, value.path);
  if (!call) return undefined;

  const method = parent.name ?? '';
  const receiver = CHAINED.has(method) && parent.parent ? nodeRouter(parent.parent, tracer) : undefined;
  if (receiver)
    return method === 'get' && call.count === 1 && !receiver.paths ? undefined : afterCall(receiver, method, call);
  // Another library's router: only what is made straight from an import, and only if it turns out to be mounted.
  const isMadeFromImport = !/[(<[=]/.test(parent.path);
  return isMadeFromImport ? made(call, tracer, { framework: value.package, isForeign: true }, value.path) : undefined;
}

function made(
  call: Call | undefined,
  tracer: Tracer,
  kind: Pick<Router, 'framework' | 'isRoot' | 'isForeign'>,
  path: string,
): NodeRouter {
  if (!call) return { ...kind, id: `${tracer.file.key} ${path}`, base: '' };
  let id: string | undefined;
  return {
    ...kind,
    base: '',
    creation: call,
    // Lazily, since most values that might be routers are never used as one.
    get id() {
      return (id ??= tracer.identify(call));
    },
    get prefix() {
      const options = call.at(0);
      const [prefix] = is(options, 'object') ? textsIn(option(call.evaluator, options, 'prefix')) : [];
      return prefix === undefined ? undefined : `${fromColonSyntax(prefix)}/`;
    },
  };
}

function afterCall(router: NodeRouter, method: string, call: Call): NodeRouter {
  if (method === 'basePath') return { ...router, base: `${router.base}/${pathsAt(call, 0)[0] ?? ''}` };
  if (method === 'route' && call.count === 1 && router.framework !== 'fastify')
    return { ...router, paths: pathsAt(call, 0) };
  if (method === 'all' && router.paths && router.framework === 'express')
    return { ...router, forAll: [...(router.forAll ?? []), call] };
  // Hono's `.get('/a', first).post(second)` keeps the path.
  const keepsPath = router.framework === 'hono' && VERBS.has(method) && typeof call.at(0) === 'string';
  return keepsPath ? { ...router, paths: pathsAt(call, 0) } : router;
}

export function pathsAt(call: Call, position: number): string[] {
  const given = call.at(position);
  // Restify takes a route's options in the place of its path.
  const paths = is(given, 'object') ? (given.get('path') ?? given.get('url') ?? given) : given;
  return flattened(paths).some((it) => is(it, 'pattern'))
    ? flattened(paths).flatMap((it) =>
        is(it, 'pattern') ? [fromRegularExpression(it.source)] : textsIn(it).map(fromColonSyntax),
      )
    : textsIn(paths).flatMap(withOptionalParts).map(fromColonSyntax);
}
