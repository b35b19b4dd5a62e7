import type { Expr } from '../../model/code-facts';
import type { Call, ExternalValue, Frame, Tracer } from '../api';
import { appliedDecorators } from '../shared/applied-decorators';

/** Nest's own decorators that these come down to. */
export function decoratorCalls(tracer: Tracer, decorators: Expr[] | undefined, frame: Frame): ExternalValue[] {
  return tracer
    .evaluateAll(decorators, frame)
    .flatMap((it) => appliedDecorators(tracer.evaluator, it))
    .filter((it) => it.package === '@nestjs/common' && it.call);
}

export function named(decorators: ExternalValue[], ...names: string[]): Call[] {
  return decorators.flatMap(({ parent, call }) => (call && names.includes(parent?.name ?? '') ? [call] : []));
}
