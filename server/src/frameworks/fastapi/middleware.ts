import type { Guard } from '../../model/surface';
import { type Call, type FunctionValue, instanceOf, is, known, type Tracer, type Value } from '../api';
import { guardsAmong } from '../shared/guards/layers';
import type { MiddlewareFinding } from '../shared/routing/findings';
import { addRequestHooks, behind } from '../shared/routing/request-hooks';
import type { Router } from '../shared/routing/routers';
import { flattened } from '../shared/values';

/** Middleware runs for all that its application serves, wherever it is added. */
export function addMiddleware(tracer: Tracer, router: Router, code: FunctionValue, name?: string): void {
  addRequestHooks(tracer, [code], behind(router));
  const guards = guardsAmong(tracer, code).map((it): Guard => ({ ...it, name: name ?? it.name }));
  const [first] = guards;
  if (!first) return;
  tracer.emit<MiddlewareFinding>({ kind: 'middleware', router: router.id, prefix: '', names: [first.name], guards });
}

/** `add_middleware(Class)` and `Middleware(Class)`, also with a function for `dispatch`. */
export function addMiddlewareClass(tracer: Tracer, router: Router, call: Call): void {
  const dispatch = known(call.argument('dispatch') ?? null);
  if (is(dispatch, 'function')) return addMiddleware(tracer, router, dispatch);
  const owner = known(call.at(0) ?? null);
  if (!is(owner, 'class')) return;
  const methods = ['dispatch', '__call__'].map((name) => known(call.evaluator.member(instanceOf(owner), name)));
  const code = methods.find((it) => is(it, 'function'));
  if (code) addMiddleware(tracer, router, code, owner.facts.name);
}

export function addListedMiddleware(tracer: Tracer, router: Router, listed: Value | undefined): void {
  for (const item of flattened(listed))
    if (is(item, 'external') && item.call) addMiddlewareClass(tracer, router, item.call);
}
