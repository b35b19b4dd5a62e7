import { methodsSingledOut } from '../../../languages/method-arms';
import type { LineRange } from '../../../model/graph';
import type { NodeId } from '../../../model/ids';
import type { Guard } from '../../../model/surface';
import {
  type Call,
  externalBases,
  type ExternalValue,
  type FunctionValue,
  is,
  optionsOf,
  type Tracer,
  type Value,
} from '../../api';
import { functionOf } from '../functions';
import { guardsOfHandler } from '../guards/judge';
import type { EndpointFinding, MountFinding, RouterFinding } from './findings';
import { readSharedHandler } from './shared-handlers';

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
function declareRouter(tracer: Tracer, router: Router): void {
  const { id, framework, isRoot, isForeign, prefix, middleware, guards, creation } = router;
  const family = familyOf(tracer, framework);
  tracer.emit<RouterFinding>({ kind: 'router', id, isRoot, isForeign, family, prefix, middleware, guards });
  if (creation) tracer.followMakers(creation);
}

/** Stands for any router of a framework in this repository. */
export function familyOf(tracer: Tracer, framework: string): string {
  return `any ${framework} router of ${tracer.file.repo}`;
}

/** What `parent` mounts where a folder scan or a list of plugins picks the router at run time. */
export function anyRouterLike(tracer: Tracer, { framework }: Router): Router {
  return { id: familyOf(tracer, framework), framework, base: '', isForeign: true };
}

export function addMount(
  tracer: Tracer,
  call: Call,
  parent: Router,
  child: Router,
  mount: Pick<MountFinding, 'prefix' | 'middleware' | 'guards' | 'replacesPrefix' | 'fallsThrough' | 'isApart'>,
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

export type Endpoint = Omit<EndpointFinding, 'kind' | 'checks' | 'skips'>;

export interface Endpoints {
  methods: string[];
  paths: string[];
  handler?: NodeId;
  /** The handler as a value. */
  code?: Value;
  middleware?: string[];
  runs?: string[];
  mayRun?: NodeId[];
  guards?: Guard[];
  liftsGuards?: boolean;
  aliases?: string[];
  /** Where they are listed, if not at the call that adds them. */
  declaredBy?: Call;
}

export function addEndpoints(
  tracer: Tracer,
  call: Call,
  router: Router,
  { methods, paths, handler, code, middleware = [], declaredBy, ...rest }: Endpoints,
): void {
  declareRouter(tracer, router);
  const { framework, id, base, isGuess } = router;
  const [site, trace] = [tracer.locate(call.file, call.facts.line), tracer.identify(call)];
  const place = declaredBy
    ? { at: tracer.locate(declaredBy.file, declaredBy.facts.line), addedAt: site }
    : { at: site };
  const sharedHandlers = readSharedHandler(tracer, code, { at: place.at, handler });
  for (const method of methods) {
    for (const path of paths) {
      const endpoint = {
        framework,
        router: id,
        method: httpMethod(method),
        path: `${base}/${path}`,
        ...place,
        handler,
        sharedHandlers,
        middleware,
        ...rest,
        isGuess,
        trace,
      };
      addEndpoint(tracer, endpoint);
    }
  }
}

/** Reports one endpoint, with the checks that its handler makes. */
export function addEndpoint(tracer: Tracer, endpoint: Endpoint): void {
  const handler = functionOf(tracer, endpoint.handler);
  const skips = handler && linesSkippedBy(endpoint.method, handler, tracer);
  const made = guardsOfHandler(tracer, handler, skips);
  const isPartlyOpen = made.length > 0 && endpoint.method === 'ANY' && handler && hasOpenMethod(handler, tracer);
  const checks = isPartlyOpen ? made.map((it): Guard => ({ ...it, isUnlisted: true })) : made;
  tracer.emit<EndpointFinding>({ kind: 'endpoint', ...endpoint, checks, skips });
}

/** Whether a handler has a branch of its own for some method, and checks nothing on the way through it. */
function hasOpenMethod(handler: FunctionValue, tracer: Tracer): boolean {
  const { methodArms = [] } = handler.file.scope(handler.scope);
  const singledOut = methodsSingledOut(methodArms).filter((it) => it !== 'OPTIONS' && it !== 'HEAD');
  return singledOut.some((it) => guardsOfHandler(tracer, handler, linesSkippedBy(it, handler, tracer)).length === 0);
}

function linesSkippedBy(method: string, { file, scope }: FunctionValue, tracer: Tracer): LineRange[] | undefined {
  const skipped = file.scope(scope).methodArms?.filter(({ skippedBy }) => skippedBy.includes(method)) ?? [];
  const ranges = skipped.map(({ first, last }) => ({ first: tracer.locate(file, first).line, last }));
  return ranges.length > 0 ? ranges : undefined;
}

export function httpMethod(verb: string): string {
  const method = verb.toUpperCase();
  if (method === 'WEBSOCKET') return 'WS';
  return method === 'DEL' ? 'DELETE' : method === 'ALL' || !/^[A-Z]+$/.test(method) ? 'ANY' : method;
}
