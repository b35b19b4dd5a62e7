import { type ClassValue, is, known, type Value } from '../../api';

export const ROOT_TYPES = { query: 'Query', mutation: 'Mutation', subscription: 'Subscription' };

/** Whether each is required, by its name. */
export type Arguments = Map<string, boolean>;

export interface SchemaField {
  name: string;
  /** Without list and null marks. Absent where it is not known. */
  type?: string;
  /** Absent where they are not all known. */
  args?: Arguments;
  /** The types of the arguments, as far as they are known. */
  argumentTypes?: Map<string, string>;
  /** Of an input type: it must be given. */
  isRequired?: boolean;
}

/** What one declaration says of a type; an enum's values are its fields. Several may add to one type. */
export interface TypePart {
  name: string;
  fields: SchemaField[];
  /** The interfaces whose fields it has without repeating them. */
  interfaces?: string[];
  /** It has further fields that cannot be read. */
  isOpen?: boolean;
  /** It only adds to a type, or resolves a field, that the schema's text defines. */
  isAddition?: boolean;
}

export function isRootType(name: string): boolean {
  return Object.values(ROOT_TYPES).includes(name);
}

/** The class of a declared type, or of the items of a list. */
export function classIn(value: Value | undefined): ClassValue | undefined {
  const type = known(value ?? null);
  if (is(type, 'array')) return classIn(type.items[0] ?? type.rest);
  if (is(type, 'choice')) {
    const [only, ...others] = type.options.flatMap((it) => classIn(it) ?? []);
    return others.length === 0 ? only : undefined;
  }
  return is(type, 'instance') ? type.class : is(type, 'class') ? type : undefined;
}
