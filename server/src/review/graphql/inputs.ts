import type { ValueNode } from 'graphql';
import { Kind } from 'graphql/language/kinds';
import { nameOf } from '../../frameworks/graphql/schema/text';
import { type Location, locationOf } from '../../model/ids';
import type { Schema } from './schema';
import { selectionsIn } from './selections';
import type { GraphqlText } from './texts';

/** A value of an input type or an enum that a document hands over. */
export interface Input {
  type: string;
  /** The fields of an object, or an enum's value. Absent for a variable, which code fills. */
  names?: string[];
  at: Location;
}

export function inputsIn(schema: Schema, text: GraphqlText): Input[] {
  const written = selectionsIn(schema, text).flatMap(({ type, name, args, at }) =>
    args.flatMap((it) => literalsIn(schema, schema.field(type, name)?.argumentTypes?.get(it.name.value), it.value, at)),
  );
  const variables = text.document.definitions
    .flatMap((it) => (it.kind === Kind.OPERATION_DEFINITION ? (it.variableDefinitions ?? []) : []))
    .map((it) => ({
      type: nameOf(it.type),
      at: locationOf(text.key, text.linesBefore + (it.loc?.startToken.line ?? 1)),
    }));
  return [...written, ...variables];
}

function literalsIn(schema: Schema, type: string | undefined, value: ValueNode, at: Location): Input[] {
  if (type === undefined) return [];
  if (value.kind === Kind.LIST) return value.values.flatMap((it) => literalsIn(schema, type, it, at));
  if (value.kind === Kind.ENUM) return [{ type, names: [value.value], at }];
  if (value.kind !== Kind.OBJECT) return [];
  const inner = value.fields.flatMap((it) => literalsIn(schema, schema.field(type, it.name.value)?.type, it.value, at));
  return [{ type, names: value.fields.map((it) => it.name.value), at }, ...inner];
}
