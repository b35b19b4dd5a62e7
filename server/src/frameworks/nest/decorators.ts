import { type Call, type ExternalValue, is, type Value } from '../api';
import { flattened } from '../shared/values';

/** Nest's own decorators among these, also inside `applyDecorators`. */
export function decoratorCalls(values: Value[]): ExternalValue[] {
  return values
    .flatMap((value) => flattened(value))
    .flatMap((value) => {
      if (!is(value, 'external') || value.package !== '@nestjs/common' || !value.call) return [];
      return value.parent?.name === 'applyDecorators' ? decoratorCalls(value.call.args) : [value];
    });
}

export function named(decorators: ExternalValue[], ...names: string[]): Call[] {
  return decorators.flatMap(({ parent, call }) => (call && names.includes(parent?.name ?? '') ? [call] : []));
}
