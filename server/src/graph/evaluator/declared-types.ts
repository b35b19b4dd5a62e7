import type { Evaluator } from './evaluator';
import {
  arrayOf,
  type ExternalValue,
  type InstanceValue,
  is,
  isProbe,
  known,
  mapKnown,
  type ObjectValue,
  optionsOf,
  UNKNOWN,
  type Value,
} from './values';

/**
 * What is known of something that has both a value and a declared type. The value says more about text, lists and
 * objects; for classes the declared type decides which method a call names, as it does for the compiler.
 */
export function withDeclaredType(evaluator: Evaluator, value: Value, declared: Value): Value {
  const type = known(declared);
  if (type === null || is(type, 'unknown')) return value;
  const present = known(value);
  if (present === null || is(present, 'unknown'))
    return is(present, 'unknown') && (present.env || present.planted) ? present : type;
  if (optionsOf(present).some(isProbe)) return present;
  if (is(type, 'instance') && !type.class.facts.isInterface) {
    return is(present, 'instance') && present.class.facts === type.class.facts && present.creation
      ? withArguments(present, type)
      : type;
  }
  return mapKnown(present, (option) => {
    // A function's type only describes what is passed.
    if (is(option, 'external') && is(type, 'function') && option.package !== '') return option;
    if (is(option, 'external') && option.call && joinsTypeOf(type, option.package)) return option;
    if (is(option, 'external')) return is(type, 'external') && saysMore(option, type) ? option : type;
    if (is(option, 'object')) return is(type, 'external') && type.package ? option : overlay(evaluator, option, type);
    if (is(option, 'array') && is(type, 'array') && type.rest !== undefined)
      return listOfType(evaluator, option.items, option.rest, type.rest);
    return is(option, 'instance') && !option.creation && !is(type, 'external') ? type : option;
  });
}

/** `typeof Model & { new (): Row }` adds only a shape to a library's own type. */
function joinsTypeOf(type: Value, library: string): boolean {
  const parts = optionsOf(type);
  const isOfLibrary = (part: Value): boolean => is(part, 'external') && part.package === library;
  return parts.length > 1 && parts.some(isOfLibrary) && parts.every((it) => isOfLibrary(it) || is(it, 'object'));
}

function withArguments(value: InstanceValue, type: InstanceValue): Value {
  return type.typeArgs && !value.typeArgs ? { ...value, typeArgs: type.typeArgs } : value;
}

function saysMore(value: ExternalValue, type: ExternalValue): boolean {
  if (value.package === '' || value.package === 'contextvars') return false;
  // What one library only carries for another, as a request does a row, is told even by an interface.
  const isCarried = !value.call && type.package !== '' && value.package !== type.package;
  const namesOurs = type.typeArgs?.some((arg) =>
    optionsOf(arg).some((it) => is(it, 'instance') && (isCarried || !it.class.facts.isInterface)),
  );
  return !namesOurs || (value.package === type.package && value.call !== undefined);
}

function listOfType(evaluator: Evaluator, items: Value[], rest: Value | undefined, type: Value): Value {
  if (items.length === 0) return arrayOf([], rest === undefined ? type : withDeclaredType(evaluator, rest, type));
  const typed = items.map((item) => (is(item, 'instance') ? item : withDeclaredType(evaluator, item, type)));
  return arrayOf(typed, rest === undefined ? undefined : withDeclaredType(evaluator, rest, type));
}

function overlay(evaluator: Evaluator, object: ObjectValue, type: Value): ObjectValue {
  // A value that is passed along would otherwise gain a layer at each typed parameter.
  if (object.type === type) return object;
  const members = new Map<string, Value | undefined>();
  const find = (name: string): Value | undefined => {
    const own = object.get(name);
    const declared = is(type, 'external')
      ? type.path === 'Record<>'
        ? type.typeArgs?.[1]
        : undefined
      : evaluator.ownMember(type, name);
    if (declared === undefined) return own;
    // An option that was left out stays left out, unless its type leads to code.
    if (own === undefined) return declared === UNKNOWN ? undefined : declared;
    return is(own, 'function') ? own : withDeclaredType(evaluator, own, declared);
  };
  return {
    ...object,
    type,
    get(name) {
      if (!members.has(name)) members.set(name, UNKNOWN).set(name, find(name));
      return members.get(name);
    },
  };
}
