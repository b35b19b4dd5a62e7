import type { DefinitionNode, DocumentNode, FieldDefinitionNode, InputValueDefinitionNode, TypeNode } from 'graphql';
import { Kind } from 'graphql/language/kinds';
import type { SchemaField, TypePart } from './types';

/** The types of a schema in GraphQL's own language. `holes` are the offsets at which code puts further text in. */
export function typesInText({ definitions }: DocumentNode, holes: readonly number[]): TypePart[] {
  return definitions.flatMap((node) => {
    const { start = 0, end = 0 } = node.loc ?? {};
    const isOpen = holes.some((at) => start < at && at < end);
    const fields = fieldsOf(node, isOpen);
    const name = 'name' in node ? node.name?.value : undefined;
    return fields && name ? { name, fields, isOpen, isAddition: node.kind.endsWith('Extension') } : [];
  });
}

function fieldsOf(node: DefinitionNode, isOpen: boolean): SchemaField[] | undefined {
  switch (node.kind) {
    case Kind.OBJECT_TYPE_DEFINITION:
    case Kind.OBJECT_TYPE_EXTENSION:
    case Kind.INTERFACE_TYPE_DEFINITION:
      return (node.fields ?? []).map((it) => fieldOf(it, isOpen));
    case Kind.INPUT_OBJECT_TYPE_DEFINITION:
    case Kind.INPUT_OBJECT_TYPE_EXTENSION:
      return (node.fields ?? []).map((it) => ({
        name: it.name.value,
        type: nameOf(it.type),
        isRequired: isRequired(it),
      }));
    case Kind.ENUM_TYPE_DEFINITION:
    case Kind.ENUM_TYPE_EXTENSION:
      return (node.values ?? []).map((it) => ({ name: it.name.value }));
    default:
      return undefined;
  }
}

function fieldOf({ name, type, arguments: given = [] }: FieldDefinitionNode, mayTakeMore: boolean): SchemaField {
  const args = mayTakeMore ? undefined : new Map(given.map((it) => [it.name.value, isRequired(it)]));
  const argumentTypes = new Map(given.map((it) => [it.name.value, nameOf(it.type)]));
  return { name: name.value, type: nameOf(type), args, argumentTypes };
}

function isRequired({ type, defaultValue }: InputValueDefinitionNode): boolean {
  return type.kind === Kind.NON_NULL_TYPE && !defaultValue;
}

export function nameOf(type: TypeNode): string {
  return type.kind === Kind.NAMED_TYPE ? type.name.value : nameOf(type.type);
}
