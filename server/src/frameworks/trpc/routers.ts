import type { Guard, Route } from '../../model/surface';
import {
  type Call,
  callBack,
  type ExternalValue,
  is,
  keysOf,
  known,
  optionsOf,
  type Tracer,
  UNKNOWN,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { nextPathOf } from '../next';
import { noteMount } from '../shared/gaps';
import { underOneName } from '../shared/guards/describe';
import { guardsWritten } from '../shared/guards/layers';
import { addRequest } from '../shared/requests/findings';
import type { MountFinding } from '../shared/routing/findings';
import { handlerAt, writtenName } from '../shared/routing/handlers';
import { codeRunBy } from '../shared/routing/own-middleware';
import { builderCalls, leastGuarded } from '../shared/routing/procedures';
import { addRequestHooks } from '../shared/routing/request-hooks';
import { addEndpoint, addMount, type Endpoint, type Router } from '../shared/routing/routers';
import { readSharedHandler } from '../shared/routing/shared-handlers';
import { callNamed, option, textsIn } from '../shared/values';
import { contextOf } from './context';

const METHODS: Record<string, string> = { query: 'GET', subscription: 'GET', mutation: 'POST' };
const MAX_NESTING = 6;

export const trpcRouters: Framework = {
  name: 'trpc',
  language: 'javascript',
  packages: ['@trpc/server', '@hono/trpc-server'],
  matchRequest: proceduresNamed,

  libraryMember: contextOf,

  /** A project's own wrapper of an adapter. */
  follows: (call) => /handler/i.test(call.name ?? '') && call.args.some(isRouter),

  onCall(call, tracer) {
    const { callee } = call;
    if (!is(callee, 'external') || !/^(@trpc\/server|@hono\/trpc-server)$/.test(callee.package)) return;
    const called = /createCaller(?:Factory\(\))?\(\)\.([\w.]+)$/.exec(callee.path)?.[1];
    if (called !== undefined) addRequest(tracer, call, { url: called, method: UNKNOWN, protocol: 'trpc' });
    else if (callee.name === 'router') addRouter(tracer, call);
    else if (callee.name === 'mergeRouters')
      for (const part of call.args) addChild(tracer, tracer.identify(call), '', part);
    else if (callee.module !== '@trpc/server' && !callee.module.endsWith('/ws')) adapter(call, callee, tracer);
  },
};

/** A link may send each router's calls to an endpoint of that name, so that `viewer.loans.renew` is `/loans/renew`. */
function proceduresNamed(routes: readonly Route[], method: string | undefined, name: string): Route[] {
  const procedures = routes.filter((it) => it.framework === 'trpc' && (method ?? it.method) === it.method);
  const endingIn = (ending: string): Route[] => procedures.filter(({ pattern }) => pattern.endsWith(`/${ending}`));
  const whole = endingIn(name);
  return whole.length > 0 ? whole : endingIn(name.split('.').slice(-2).join('/'));
}

function isRouter(value: Value): value is ExternalValue {
  return (
    is(value, 'external') &&
    value.package === '@trpc/server' &&
    /^(router|mergeRouters)$/.test(value.parent?.name ?? '')
  );
}

/** `lazy` takes a function that gives a router, or a module that exports only one. */
function loaded(value: Value): Value {
  const call = callNamed(value, 'lazy');
  if (!call) return value;
  const result = known(callBack(call, call.at(0), []));
  const exported = is(result, 'module') ? keysOf(call.evaluator, result)[0] : undefined;
  return exported === undefined ? result : known(call.evaluator.member(result, exported));
}

function routerId(value: Value | undefined, tracer: Tracer): string | undefined {
  const router = loaded(known(value ?? null));
  if (!isRouter(router) || !router.call) return undefined;
  tracer.followMakers(router.call);
  return tracer.identify(router.call);
}

function addChild(tracer: Tracer, parent: string, prefix: string, value: Value): boolean {
  const child = routerId(value, tracer);
  if (child !== undefined) tracer.emit<MountFinding>({ kind: 'mount', parent, child, prefix });
  return child !== undefined;
}

function addRouter(tracer: Tracer, call: Call): void {
  const unknown = addMembers(tracer, tracer.identify(call), '', call.at(0), 0);
  noteMount(tracer, call, unknown[0] ?? '', unknown.length === 0);
}

/** Returns the names of the members that are neither a procedure nor a router that is known. */
function addMembers(
  tracer: Tracer,
  router: string,
  prefix: string,
  record: Value | undefined,
  depth: number,
): string[] {
  const { evaluator } = tracer;
  const names = depth < MAX_NESTING ? keysOf(evaluator, record ?? null) : [];
  return names.flatMap((name) => {
    const path = prefix + name;
    const member = evaluator.member(record, name);
    const alternatives = optionsOf(known(member));
    const procedures = alternatives.flatMap((it) => endpointOf(tracer, router, path, it) ?? []);
    for (const endpoint of leastGuarded(procedures)) addEndpoint(tracer, endpoint);
    const children = alternatives.filter((it) => addChild(tracer, router, `${path}.`, it));
    const records = alternatives.filter((it) => is(it, 'object') || is(it, 'module'));
    const isKnown = member === null || procedures.length + children.length + records.length > 0;
    return isKnown ? records.flatMap((it) => addMembers(tracer, router, `${path}.`, it, depth + 1)) : path;
  });
}

function endpointOf(tracer: Tracer, router: string, path: string, procedure: Value): Endpoint | undefined {
  if (!is(procedure, 'external')) return undefined;
  const [method, resolver] = [METHODS[procedure.parent?.name ?? ''], procedure.call];
  if (!resolver || typeof method !== 'string') return undefined;
  const at = tracer.locate(resolver.file, resolver.facts.line);
  const handler = handlerAt(resolver, 0);
  return {
    framework: 'trpc',
    router,
    method,
    path,
    at,
    handler,
    sharedHandlers: readSharedHandler(tracer, resolver.at(0), { at, handler }),
    middleware: middlewareOf(procedure, resolver),
    runs: codeRunBy(tracer.evaluator, ownMiddlewareOf(procedure, resolver)),
    guards: guardsOfProcedure(procedure, resolver, tracer),
  };
}

/** The base procedure's name, such as `protectedProcedure`, says more than the middleware inside it. */
function middlewareOf(procedure: ExternalValue, resolver: Call): string[] {
  const hasMiddleware = usesOf(procedure).length > 0;
  return hasMiddleware ? (writtenName(resolver, resolver.facts.callee)?.split('.').slice(0, 1) ?? []) : [];
}

/** The calls of `use` that made a procedure, also those of the builders that were joined to it. */
function usesOf(procedure: ExternalValue): Call[] {
  const joined = ['concat', 'unstable_concat'].flatMap((name) => builderCalls(procedure, name)).map((it) => it.at(0));
  return [...builderCalls(procedure, 'use'), ...joined.flatMap((it) => (is(it, 'external') ? usesOf(it) : []))];
}

/** What a base procedure runs is much like an application's middleware, which would put its tables on every trace. */
function ownMiddlewareOf(procedure: ExternalValue, { file, facts }: Call): Value[] {
  const isOwn = (call: Call): boolean => call.file === file && call.facts.owner === facts.owner;
  return builderCalls(procedure, 'use')
    .filter(isOwn)
    .flatMap(({ args }) => args);
}

export function guardsOfProcedure(procedure: ExternalValue, resolver: Call, tracer: Tracer): Guard[] {
  const guards = usesOf(procedure).flatMap((call) => guardsWritten(tracer, call.facts.args, call.frame));
  return underOneName(middlewareOf(procedure, resolver)[0], guards);
}

export function mountProcedures(
  tracer: Tracer,
  call: Call,
  parent: Router,
  prefix: string,
  procedures: Value | undefined,
): void {
  const id = routerId(procedures, tracer);
  if (id !== undefined) addMount(tracer, call, parent, { id, framework: 'trpc', base: '' }, { prefix });
}

function adapter(call: Call, callee: ExternalValue, tracer: Tracer): void {
  const setting = (name: string): Value | undefined => option(call.evaluator, call.at(0), name);
  const procedures = setting('router');
  if (procedures === undefined) return;
  addRequestHooks(tracer, ['createContext', 'onError'].map(setting), { framework: 'trpc' });
  const parent: Router = { id: tracer.identify(call), framework: 'trpc', base: '' };
  // Express's adapter is middleware, and gets its path from the `use` that takes it.
  if (callee.name === 'createExpressMiddleware') return mountProcedures(tracer, call, parent, '', procedures);
  const [endpoint] = textsIn(setting('endpoint') ?? setting('basePath'));
  const fromFile = nextPathOf(tracer, tracer.originOf(call).file)?.path.replace(/\/\{[^/]*\}$/, '');
  const prefix = endpoint ?? fromFile ?? (callee.package === '@hono/trpc-server' ? '/trpc' : '');
  mountProcedures(tracer, call, { ...parent, id: `${parent.id} endpoint`, isRoot: true }, prefix, procedures);
}
