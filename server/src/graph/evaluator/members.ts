import { classMember, instanceMember, layersOf } from './classes';
import type { Evaluator } from './evaluator';
import { exportNames, moduleMember } from './modules';
import { hasHoles } from './text';
import {
  choice,
  externalMember,
  externalRoot,
  externalStep,
  type ExternalValue,
  is,
  isProbe,
  itemsOf,
  known,
  mapKnown,
  optionsOf,
  UNKNOWN,
  type Value,
} from './values';

const GLOBALS = externalRoot('', '');
const ENVIRONMENT =
  /^(:process\.env|:import\.meta\.env|:(Bun|Deno)\.env|process:env|os:environ|:(ENV|__ENV__|_env_|__env__?))$/;
export const MAX_ENUMERATED = 24;

export function globalValue(name: string): ExternalValue {
  return /^(window|globalThis|global|self)$/.test(name) ? GLOBALS : externalMember(GLOBALS, name);
}

export function isEnvironment(value: Value | undefined): boolean {
  return (
    is(value, 'external') && /^_*env/i.test(value.name ?? '') && ENVIRONMENT.test(`${value.package}:${value.path}`)
  );
}

export function memberOf(evaluator: Evaluator, object: Value, name: string): Value {
  if (is(object, 'choice')) return mapKnown(object, (option) => memberOf(evaluator, option, name));
  if (is(object, 'pattern')) return externalMember(globalValue('RegExp'), name);
  if (is(object, 'external')) {
    const added = object.added?.get(name);
    if (added !== undefined) return added;
    if (isEnvironment(object) && !/^(get|setdefault|copy)$/.test(name)) return evaluator.environment(name);
    return (
      genericMember(object, name) ??
      evaluator.libraries.libraryMember({ evaluator, object }, name) ??
      externalMember(object, name)
    );
  }
  const member = ownMember(evaluator, object, name);
  if (member !== undefined) return member;
  // A URL reads as its text, and so does the member of an enum.
  if (typeof object === 'string' && (name === 'href' || name === 'value')) return object;
  if (typeof object === 'string' && (name === 'pathname' || name === 'path'))
    return object.replace(/^https?:\/\/[^/]*/, '');
  if (typeof object === 'string' || is(object, 'array')) {
    return name === 'length'
      ? UNKNOWN
      : externalMember(globalValue(typeof object === 'string' ? 'String' : 'Array'), name);
  }
  return is(object, 'object') ? null : UNKNOWN;
}

/** Undefined when `object` certainly has no such member of its own. */
export function ownMember(evaluator: Evaluator, object: Value, name: string): Value | undefined {
  if (typeof object !== 'object' || object === null) return undefined;
  const added = object.added?.get(name);
  if (added !== undefined) return added;
  switch (object.kind) {
    case 'object':
      return object.get(name);
    case 'instance':
      return instanceMember(evaluator, object, name);
    case 'class':
      return classMember(evaluator, object, name);
    case 'module':
      return moduleMember(evaluator, object, name);
    case 'array':
      return /^\d+$/.test(name) ? (object.items[Number(name)] ?? object.rest ?? null) : undefined;
    case 'choice': {
      const found = object.options.map((option) => ownMember(evaluator, option, name)).filter((it) => it !== undefined);
      return found.length ? known(choice(found)) : undefined;
    }
    case 'function':
      return undefined;
    case 'unknown':
      return object.planted?.get(name) ?? UNKNOWN;
    default:
      return isProbe(object) ? externalMember(object, name) : UNKNOWN;
  }
}

/** `object[key]`. */
export function indexOf(evaluator: Evaluator, object: Value, key: Value): Value {
  const keys = optionsOf(key);
  const isKnown = keys.every((it) => typeof it === 'number' || (typeof it === 'string' && !hasHoles(it)));
  if (isKnown && !(is(object, 'external') && object.path === 'Record<>')) {
    return choice((keys as (string | number)[]).map((name) => memberOf(evaluator, object, String(name))));
  }
  return mapKnown(object, (option) => {
    if (is(option, 'class') && option.file.semantics.subscriptsClasses) return option;
    if (!is(option, 'object')) return itemOf(option);
    const names = option.keys();
    if (names.length === 0) return option.get('') ?? UNKNOWN;
    // With the unknown among them, nobody takes one of these for certain.
    return names.length > MAX_ENUMERATED
      ? UNKNOWN
      : choice([...names.map((name) => option.get(name) ?? null), UNKNOWN]);
  });
}

/** Any item of a collection. */
export function itemOf(collection: Value): Value {
  return mapKnown(collection, (option) => {
    if (is(option, 'array')) return choice(itemsOf(option));
    if (!is(option, 'external')) return UNKNOWN;
    const [first, second] = typeArgumentsOf(option);
    if (option.package === '' && /^(Readonly)?Set(<>|\(\))$/.test(option.path)) return first ?? UNKNOWN;
    if (option.package === '' && option.path === 'Record<>') return second ?? UNKNOWN;
    if (isMap(option)) return { kind: 'array', items: [first ?? UNKNOWN, second ?? UNKNOWN] };
    return externalStep(option, '[]', {});
  });
}

/** The same for a collection that a library makes, such as the rows of a query. */
export function itemInLoop({ libraries }: Evaluator, collection: Value): Value {
  return (is(collection, 'external') ? libraries.libraryItem(collection) : undefined) ?? itemOf(collection);
}

export function isMap(value: ExternalValue): boolean {
  return value.package === '' && /^(Readonly|Weak)?Map(<>|\(\))$/.test(value.path);
}

export function typeArgumentsOf(value: ExternalValue): Value[] {
  return value.typeArgs ?? value.call?.typeArgs ?? [];
}

/** Members of library types whose value is one of their type arguments. */
function genericMember(object: ExternalValue, name: string): Value | undefined {
  if (object.typeArgs) return object.package === '' && object.path === 'Record<>' ? object.typeArgs[1] : undefined;
  return name === 'constructor' ? UNKNOWN : undefined;
}

export function keysOf(evaluator: Evaluator, object: Value): string[] {
  if (is(object, 'choice')) return [...new Set(object.options.flatMap((option) => keysOf(evaluator, option)))];
  const added = typeof object === 'object' ? (object?.added?.keys() ?? []) : [];
  if (is(object, 'object')) return [...object.keys(), ...added];
  if (is(object, 'module')) return exportNames(evaluator, object);
  if (!is(object, 'instance')) return added;
  const fields = [...layersOf(evaluator, object)].flatMap((layer) => layer.class.facts.members);
  return [...new Set(fields.filter((it) => it.kind === 'field' && !it.static).map(({ name }) => name))];
}
