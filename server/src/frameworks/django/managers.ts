import {
  type Call,
  type Evaluator,
  externalBases,
  type ExternalValue,
  instanceOf,
  is,
  stepsOf,
  type Value,
} from '../api';
import { callsIn } from '../shared/functions';
import { firstCallOf } from '../shared/values';

const MANAGER_BASE = /(Manager|QuerySet)$/;

/** A method of the project's own query set, which `as_manager()` and every `filter()` after it keep. */
export function querySetMethod(
  { evaluator, object }: { evaluator: Evaluator; object: ExternalValue },
  name: string,
): Value | undefined {
  if (object.package !== 'django' || !object.call) return undefined;
  const owners = stepsOf(object).flatMap(
    ({ heir, call, parent }) => (parent?.name === 'from_queryset' ? call?.at(0) : heir) ?? [],
  );
  for (const owner of owners) {
    const instance = is(owner, 'class') ? instanceOf(owner) : owner;
    const method = isManager(evaluator, instance) ? evaluator.ownMember(instance, name) : undefined;
    if (is(method, 'function')) return method;
  }
  return undefined;
}

/** The same on a manager that extends `Manager.from_queryset(…)`. `inherited` is what that base has by this name. */
export function copiedMethod(evaluator: Evaluator, inherited: ExternalValue, name: string): Value | undefined {
  const querySet = firstCallOf(inherited, /^from_queryset$/)?.at(0);
  const method = is(querySet, 'class') ? evaluator.ownMember(instanceOf(querySet), name) : undefined;
  return is(method, 'function') ? method : undefined;
}

/** The calls inside a manager's or a query set's own method, if that is what `call` calls. */
export function callsInManagerMethod({ callee, evaluator }: Call): Call[] {
  return is(callee, 'function') && isManager(evaluator, callee.self) ? callsIn({ evaluator }, callee) : [];
}

function isManager(evaluator: Evaluator, value: Value | undefined): boolean {
  return (
    is(value, 'instance') && externalBases(evaluator, value).some(({ parent }) => MANAGER_BASE.test(parent?.name ?? ''))
  );
}
