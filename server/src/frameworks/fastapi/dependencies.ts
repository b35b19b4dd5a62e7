import { type FunctionValue, is, Tracer, type Value } from '../api';
import { namesIn } from '../shared/routing/handlers';
import { flattened } from '../shared/values';

/** The names inside `Depends(...)`. */
export function dependenciesOf(value: Value | undefined): string[] {
  return flattened(value).flatMap((it) =>
    is(it, 'external') && /^(Depends|Security)$/.test(it.parent?.name ?? '') ? namesIn(it.call?.at(0)) : [],
  );
}

export function parameterDependencies(handler: FunctionValue, tracer: Tracer): string[] {
  const defaults = handler.file.scope(handler.scope).parameters.flatMap((parameter) => parameter.default ?? []);
  return tracer.evaluateAll(defaults, handler.closure).flatMap(dependenciesOf);
}
