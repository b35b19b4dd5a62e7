import type { ArgumentNode, FieldNode, SelectionSetNode } from 'graphql';
import { Kind } from 'graphql/language/kinds';
import { ROOT_TYPES } from '../../frameworks/graphql/schema/types';
import { type Location, locationOf } from '../../model/ids';
import type { Schema } from './schema';
import type { GraphqlText } from './texts';

/** A field that a document asks of a type. */
export interface Selection {
  type: string;
  name: string;
  args: readonly ArgumentNode[];
  at: Location;
}

/** Walks a document's operations and fragments, as far as the schema tells each field's type. */
export function selectionsIn(schema: Schema, { key, document, linesBefore }: GraphqlText): Selection[] {
  const ofField = (type: string, node: FieldNode): Selection[] => {
    const name = node.name.value;
    const isAnsweredLocally = name.startsWith('__') || node.directives?.some((it) => it.name.value === 'client');
    if (isAnsweredLocally) return [];
    const at = locationOf(key, linesBefore + (node.loc?.startToken.line ?? 1));
    return [
      { type, name, args: node.arguments ?? [], at },
      ...ofSet(schema.field(type, name)?.type, node.selectionSet),
    ];
  };
  const ofSet = (type: string | undefined, set: SelectionSetNode | undefined): Selection[] =>
    (set?.selections ?? []).flatMap((node) => {
      if (node.kind === Kind.FRAGMENT_SPREAD) return [];
      if (node.kind === Kind.INLINE_FRAGMENT) return ofSet(node.typeCondition?.name.value ?? type, node.selectionSet);
      return type === undefined ? ofSet(undefined, node.selectionSet) : ofField(type, node);
    });
  return document.definitions.flatMap((it) => {
    if (it.kind === Kind.OPERATION_DEFINITION) return ofSet(ROOT_TYPES[it.operation], it.selectionSet);
    return it.kind === Kind.FRAGMENT_DEFINITION ? ofSet(it.typeCondition.name.value, it.selectionSet) : [];
  });
}
