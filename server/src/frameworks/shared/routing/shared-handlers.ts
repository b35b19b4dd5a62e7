import type { NodeId } from '../../../model/ids';
import {
  type ClassValue,
  type FunctionValue,
  instanceOf,
  is,
  known,
  symbolOf,
  type Tracer,
  type Value,
} from '../../api';
import { isInheritedBy } from '../functions';
import type { EndpointFinding } from './findings';
import { wrapperOf } from './handlers';

const MAX_WRAPPERS = 3;

type Handled = Pick<EndpointFinding, 'at' | 'handler'>;

/**
 * Has a handler read as this route has it, where several routes may share its code: a member of what `crud(Order)` gave,
 * a controller's inherited method, or a function in a factory of routers. Gives the names under which that was reported.
 */
export function readSharedHandler(
  tracer: Tracer,
  code: Value | undefined,
  { at, handler }: Handled,
): string[] | undefined {
  const names = functionsIn(known(code ?? null), 0).flatMap((shared) => {
    const context = contextOf(tracer, shared, handler);
    const name = context && `${shared.file.scope(shared.scope).owner} in ${context}`;
    return name && tracer.showHandler(shared, { name, at }) ? name : [];
  });
  return names.length > 0 ? names : undefined;
}

/** The same for the method of a view's class that is the handler. */
export function readSharedMethod(tracer: Tracer, view: ClassValue, route: Handled): string[] | undefined {
  const name = /#.*\.(\w+)$/.exec(route.handler ?? '')?.[1];
  return name === undefined
    ? undefined
    : readSharedHandler(tracer, tracer.evaluator.member(instanceOf(view), name), route);
}

function functionsIn(value: Value, depth: number): FunctionValue[] {
  if (!is(value, 'function')) return [];
  const wrapped = depth < MAX_WRAPPERS ? (wrapperOf(value)?.args ?? []) : [];
  return [value, ...wrapped.flatMap((it) => functionsIn(known(it), depth + 1))];
}

/** Names what tells a function more than its own text does. */
function contextOf(tracer: Tracer, shared: FunctionValue, handler: NodeId | undefined): string | undefined {
  const { closure, self } = shared;
  const maker = closure.caller ?? (is(self, 'instance') ? self.creation : undefined);
  if (!maker) return is(self, 'instance') && isInheritedBy(self.class, shared) ? symbolOf(self.class) : undefined;
  // Where a factory's call is itself the handler's symbol, that has its uses already.
  const { file, facts } = tracer.originOf(maker);
  const isHandler = facts.owner !== undefined && file.idOf(facts.owner) === handler;
  const isTold = maker.count > 0 || maker.keywords !== undefined || is(maker.callee, 'class');
  return isTold && !isHandler ? tracer.identify(maker) : undefined;
}
