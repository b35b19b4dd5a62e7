import type { Guard } from '../../model/surface';
import { argumentList, type Call, enter, instanceOf, is, known, type Tracer, type Value } from '../api';
import { reachOf } from '../shared/guards/picking/conditions';
import { withPicks } from '../shared/guards/picking/picked-requests';
import { isRequest, mentionsRequest, REQUEST } from '../shared/guards/picking/request-parts';
import { any, not } from '../shared/guards/picking/request-test';
import { classesOf } from '../shared/tables/reading/classes';

/** An execution context stands for its request. */
export function requestOfContext(call: Call): Value | undefined {
  return (call.name === 'switchToHttp' || call.name === 'getRequest') && isRequest(call.receiver) ? REQUEST : undefined;
}

/** The guard, without the requests for whose path or method its `canActivate` returns true. */
export function sparing(tracer: Tracer, guard: Guard, given: Value): Guard {
  const { evaluator } = tracer;
  const [owner] = classesOf(given);
  const method = owner && known(evaluator.member(instanceOf(owner), 'canActivate'));
  if (!is(method, 'function')) return guard;
  const frame = enter(method, argumentList([REQUEST]));
  const spared = method.file.scope(method.scope).returns.flatMap(({ value, when }) => {
    const passes = typeof value === 'object' && value?.kind === 'constant' && value.value === true;
    return passes && when !== undefined && mentionsRequest(evaluator, when, frame)
      ? [reachOf(evaluator, when, 0, frame)]
      : [];
  });
  return withPicks(tracer, guard, not(any(spared)), method);
}
