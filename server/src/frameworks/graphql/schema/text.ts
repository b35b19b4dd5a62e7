import type { DocumentNode, FieldDefinitionNode, InputValueDefinitionNode, TypeNode } from 'graphql';
import { Kind } from 'graphql/language/kinds';
import type { SchemaField, TypePart } from './types';

/** The types of a schema in GraphQL's own language. `holes` are the offsets at which code puts further text in. */
export function typesInText({ definitions }: DocumentNode, holes: readonly number[]): TypePart[] {
  return definitions.flatMap((node) => {
    const isWhole = node.kind === Kind.OBJECT_TYPE_DEFINITION || node.kind === Kind.INTERFACE_TYPE_DEFINITION;
    if (!isWhole && node.kind !== Kind.OBJECT_TYPE_EXTENSION) return [];
    const { start = 0, end = 0 } = node.loc ?? {};
    const isOpen = holes.some((at) => start < at && at < end);
    const fields = (node.fields ?? []).map((it) => fieldOf(it, isOpen));
    return { name: node.name.value, fields, isOpen, isAddition: !isWhole };
  });
}

function fieldOf({ name, type, arguments: given = [] }: FieldDefinitionNode, mayTakeMore: boolean): SchemaField {
  const args = mayTakeMore ? undefined : new Map(given.map((it) => [it.name.value, isRequired(it)]));
  return { name: name.value, type: nameOf(type), args };
}

function isRequired({ type, defaultValue }: InputValueDefinitionNode): boolean {
  return type.kind === Kind.NON_NULL_TYPE && !defaultValue;
}

function nameOf(type: TypeNode): string {
  return type.kind === Kind.NAMED_TYPE ? type.name.value : nameOf(type.type);
}
