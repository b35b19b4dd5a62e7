import { is, keysOf } from '../../frameworks/api';
import { isRootType } from '../../frameworks/graphql/schema/types';
import { objectsWithKey } from '../../frameworks/shared/literals';
import { option } from '../../frameworks/shared/values';
import { type FileKey, type Location, locationOf } from '../../model/ids';
import type { Inspector } from '../inspector';
import type { Schema } from './schema';

/** A function that a resolver map gives for a field of an object type. Those of root types are entries. */
export interface FieldResolver {
  type: string;
  field: string;
  at: Location;
}

const TYPE_KEY = /^\s*([A-Z]\w*):/gm;

export function fieldResolversIn(state: Inspector, key: FileKey, schema: Schema): FieldResolver[] {
  const keys = Array.from(state.read(key)?.matchAll(TYPE_KEY) ?? [], ([, name = '']) => name);
  const types = [...new Set(keys)].filter((it) => !isRootType(it) && schema.isClosed(it));
  const tracer = types.length > 0 ? state.tracer(key) : undefined;
  if (!tracer) return [];
  const { evaluator } = tracer;
  return objectsWithKey(tracer, types).flatMap((map) =>
    types.flatMap((type) => {
      const resolvers = option(evaluator, map, type) ?? null;
      return keysOf(evaluator, resolvers).flatMap((field) => {
        const resolver = evaluator.member(resolvers, field);
        if (!is(resolver, 'function') || field.startsWith('__')) return [];
        return { type, field, at: locationOf(resolver.file.key, resolver.file.scope(resolver.scope).line) };
      });
    }),
  );
}
