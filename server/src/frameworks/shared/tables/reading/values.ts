import {
  type Call,
  type Evaluator,
  type ExternalValue,
  is,
  known,
  optionsOf,
  plainText,
  returnTypeOf,
  type Value,
} from '../../../api';

/** A member of an object of options; undefined when it is absent, or when `options` is no object. */
export function option(options: Value | undefined, name: string): Value | undefined {
  const object = options === undefined ? undefined : optionsOf(options).find((it) => is(it, 'object'));
  return object?.get(name);
}

export function textOption(options: Value | undefined, name: string): string | undefined {
  return plainText(option(options, name));
}

export function flag(value: Value | undefined): boolean | undefined {
  return typeof value === 'boolean' ? value : undefined;
}

export function entriesOf(object: Value | undefined): [string, Value][] {
  const found = object === undefined ? undefined : optionsOf(object).find((it) => is(it, 'object'));
  // `where.owner = …` adds to a clause that was begun as a literal.
  const layers = found ? [found, ...(found.added ? [found.added] : [])] : [];
  return layers.flatMap((layer) => layer.keys().map((key): [string, Value] => [key, layer.get(key) ?? null]));
}

export function externalsOf(value: Value | undefined): ExternalValue[] {
  return value === undefined ? [] : optionsOf(value).filter((it) => is(it, 'external'));
}

/** What `() => User` gives; any other value is itself. */
export function unwrapped(evaluator: Evaluator, value: Value | undefined): Value | undefined {
  return is(value, 'function') ? known(returnTypeOf(evaluator, value)) : value;
}

/** A library function's name, whether the value is that function or what a call of it gave. */
export function libraryName(value: Value | undefined): string | undefined {
  const [external] = externalsOf(value);
  return external?.name ?? external?.parent?.name;
}

/** Nothing is known of the callee, so that only the names in the call can tell what it is. */
export function isOpaque(call: Call): boolean {
  const callee = known(call.callee);
  return callee === null || is(callee, 'unknown');
}

/** Reads an `onDelete` option, which ORMs spell as text in either case or as a constant. */
export function cascadesBy(onDelete: Value | undefined): true | undefined {
  return (plainText(onDelete) ?? libraryName(onDelete))?.toUpperCase() === 'CASCADE' || undefined;
}
