import type { CodeFile } from '../../graph/code-file';
import { IMPORTS } from '../../graph/dependencies';
import type { Call } from '../../graph/evaluator/call';
import { externalBases, layersOf } from '../../graph/evaluator/classes';
import { packageOf } from '../../graph/evaluator/modules';
import { type ExternalValue, is, optionsOf, type Value } from '../../graph/evaluator/values';
import type { Tracer } from '../../graph/linker/tracer';
import type { NodeId } from '../../model/ids';
import { flattened } from '../values';
import type { EndpointFinding, MountFinding, RouterFinding } from './findings';

/** A router as one expression sees it. */
export interface Router extends Omit<RouterFinding, 'kind'> {
  framework: string;
  /** The call that made it; absent where only its type is known. */
  creation?: Call;
  /** What this view of it puts before each path, such as Hono's `basePath`. */
  base: string;
  isGuess?: boolean;
}

/** The library values that a value is, or inherits from. */
export function externalsOf(value: Value | undefined, tracer: Tracer): ExternalValue[] {
  return optionsOf(value ?? null).flatMap((it) => {
    if (is(it, 'instance')) return externalBases(tracer.evaluator, it);
    return is(it, 'external') ? [it] : [];
  });
}

/** Reports the router itself, and whatever its factory did with it before handing it out. */
export function declareRouter(tracer: Tracer, { id, isRoot, isForeign, prefix, middleware, creation }: Router): void {
  tracer.emit<RouterFinding>({ kind: 'router', id, isRoot, isForeign, prefix, middleware });
  if (creation) tracer.followMakers(creation);
}

export function addMount(
  tracer: Tracer,
  call: Call,
  parent: Router,
  child: Router,
  mount: Pick<MountFinding, 'prefix' | 'middleware' | 'replacesPrefix'>,
): void {
  declareRouter(tracer, parent);
  declareRouter(tracer, child);
  const at = tracer.locate(call.file, call.facts.line);
  const prefix = `${parent.base}/${mount.prefix}/`;
  tracer.emit<MountFinding>({
    kind: 'mount',
    parent: parent.id,
    child: child.id,
    ...mount,
    prefix,
    at,
    trace: tracer.identify(call),
  });
}

export interface Endpoints {
  methods: string[];
  paths: string[];
  handler?: NodeId;
  middleware?: string[];
}

export function addEndpoints(
  tracer: Tracer,
  call: Call,
  router: Router,
  { methods, paths, handler, middleware = [] }: Endpoints,
): void {
  declareRouter(tracer, router);
  const { framework, id, base, isGuess } = router;
  const [at, trace] = [tracer.locate(call.file, call.facts.line), tracer.identify(call)];
  for (const method of methods) {
    for (const path of paths) {
      const endpoint = {
        framework,
        router: id,
        method: httpMethod(method),
        path: `${base}/${path}`,
        at,
        handler,
        middleware,
        isGuess,
        trace,
      };
      tracer.emit<EndpointFinding>({ kind: 'endpoint', ...endpoint });
    }
  }
}

export function httpMethod(verb: string): string {
  const method = verb.toUpperCase();
  return method === 'DEL' ? 'DELETE' : method === 'ALL' || !/^[A-Z]+$/.test(method) ? 'ANY' : method;
}

const MAX_OPTION_KEYS = 12;

const ROUTING_CALL =
  /^(get|post|put|patch|del|delete|all|use|route|prefix|register\w*|include_router|add_\w+|openapi|on|setGlobalPrefix)$/;

/** Whether a function, or one inside it, calls something that may add a route, or a method of its own that may. */
function hasRoutingCall(file: CodeFile, scope: number): boolean {
  const mayRoute = (index: number): boolean => {
    const callee = file.code.calls[index]?.callee;
    if (typeof callee !== 'object' || callee === null) return false;
    if (callee.kind !== 'member') return callee.kind === 'index';
    return ROUTING_CALL.test(callee.name) || (typeof callee.object === 'object' && callee.object?.kind === 'this');
  };
  return file.scope(scope).calls.some(mayRoute) || file.scopesIn(scope).some((inner) => hasRoutingCall(file, inner));
}

/**
 * Whether a call of the project's own code may set up routes: it is handed a router, or it gives arguments to code
 * that imports the framework.
 */
export function maySetUpRoutes(
  call: Call,
  tracer: Tracer,
  packages: RegExp,
  isRouter: (value: Value) => boolean,
): boolean {
  const importsFramework = (file: CodeFile): boolean =>
    tracer.remember(`${packages.source} ${file.key}`, () => {
      tracer.evaluator.dependOnName(file, IMPORTS);
      return file.code.imports.some(({ specifier }) => packages.test(packageOf(specifier, file.isPython)));
    });
  const { callee, receiver, keywords } = call;
  const hasArguments = call.count > 0 || keywords !== undefined;
  if (is(receiver, 'instance') && receiver.creation && call.frame.caller && receiver === call.frame.self) return true;
  if (
    is(callee, 'function') &&
    (hasArguments || (is(receiver, 'instance') && receiver.creation)) &&
    hasRoutingCall(callee.file, callee.scope) &&
    importsFramework(callee.file)
  )
    return true;
  if (is(callee, 'class') && hasArguments && is(call.result, 'instance')) {
    if ([...layersOf(tracer.evaluator, call.result)].some((layer) => importsFramework(layer.class.file))) return true;
  }
  return [...call.args, keywords ?? null].some((argument) => {
    const keys = is(argument, 'object') ? argument.keys() : [];
    const named =
      keys.length > MAX_OPTION_KEYS ? [] : keys.filter((key) => /app|router|server|api|fastify|instance/i.test(key));
    return [...flattened(argument), ...named.map((key) => tracer.evaluator.member(argument, key))].some(isRouter);
  });
}
