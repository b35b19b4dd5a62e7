import type { ClassFact } from '../../model/code-facts';
import type { CodeFile } from '../code-file';
import type { Call } from './call';
import type { Frame } from './frame';

/**
 * What an expression is known to be without running it. Literals are themselves (`null` also stands for `undefined`
 * and `None`), and a string may have holes where a part is unknown; see `text.ts`.
 */
export type Value = string | number | boolean | null | Composite;

export type Composite =
  | UnknownValue
  | ChoiceValue
  | PatternValue
  | ObjectValue
  | ArrayValue
  | FunctionValue
  | ClassValue
  | InstanceValue
  | ModuleValue
  | ExternalValue;

interface Extensible {
  /** Members assigned after the value was made. */
  added?: ObjectValue;
}

export interface UnknownValue extends Extensible {
  kind: 'unknown';
  /** The environment variable that it comes from. */
  env?: string;
  /** Members that are put there to see where they go. No declared type hides them. */
  planted?: ObjectValue;
}

export interface ChoiceValue extends Extensible {
  kind: 'choice';
  options: Value[];
}

export interface PatternValue extends Extensible {
  kind: 'pattern';
  source: string;
  flags: string;
}

export interface ObjectValue extends Extensible {
  kind: 'object';
  /** Undefined when it certainly has no such member. */
  get(name: string): Value | undefined;
  keys(): string[];
  /** The declared type that its members are read with. */
  type?: Value;
  /** Where a literal is written. */
  file?: CodeFile;
}

export interface ArrayValue extends Extensible {
  kind: 'array';
  items: Value[];
  /** Stands for any number of further items. */
  rest?: Value;
}

export interface FunctionValue extends Extensible {
  kind: 'function';
  file: CodeFile;
  scope: number;
  /** Where it was written. */
  closure: Frame;
  self?: Value;
  /** The call of `bind` or `partial` whose further arguments come before a caller's own. */
  boundBy?: Call;
}

export interface ClassValue extends Extensible {
  kind: 'class';
  file: CodeFile;
  facts: ClassFact;
  closure: Frame;
}

/** An object of one of the project's classes or interfaces. */
export interface InstanceValue extends Extensible {
  kind: 'instance';
  class: ClassValue;
  typeArgs?: Value[];
  /** The call that made it. Without one only its type is known, and it may be of a subclass. */
  creation?: Call;
}

export interface ModuleValue extends Extensible {
  kind: 'module';
  file?: CodeFile;
  /** A Python package's folder. */
  folder?: string;
}

/**
 * Something that a library or the runtime provides, described by the steps that lead to it from the import.
 * `web.Router().route('/a').get` has the package `web` and the path `Router().route().get`.
 */
export interface ExternalValue extends Extensible {
  kind: 'external';
  /** Empty for a global, such as `fetch`. */
  package: string;
  /** The import's whole specifier. */
  module: string;
  /** `()` is a call or `new`, `<>` a value of that type, `[]` an item, and `=>` a callback's parameter. */
  path: string;
  /** The value one step earlier. */
  parent?: ExternalValue;
  /** Set when the last step is a member. */
  name?: string;
  /** Set when the last step is a call: `parent` is what was called. */
  call?: Call;
  /** Set when the last step is a parameter of a function that was passed to the call `parent`. */
  parameter?: { argument: number; index: number };
  typeArgs?: Value[];
  /** On a member that one of our classes inherits from a library: that class, or its instance. */
  heir?: ClassValue | InstanceValue;
}

export const UNKNOWN: UnknownValue = { kind: 'unknown' };

/** The package of a value that is planted to see where it goes. No declared type hides it. */
export const PROBE = '<probe>';

export function isProbe(value: Value | undefined): value is ExternalValue & { package: typeof PROBE } {
  return is(value, 'external') && value.package === PROBE;
}

const MAX_OPTIONS = 24;

export function is<Kind extends Composite['kind']>(
  value: Value | undefined,
  kind: Kind,
): value is Extract<Composite, { kind: Kind }> {
  return typeof value === 'object' && value !== null && value.kind === kind;
}

export function optionsOf(value: Value): Value[] {
  return is(value, 'choice') ? value.options : [value];
}

function isSame(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (is(a, 'function') && is(b, 'function'))
    return a.closure === b.closure && a.scope === b.scope && a.self === b.self && a.boundBy === b.boundBy;
  // A name that is imported from one of two places in a library, whichever its version has.
  if (is(a, 'external') && is(b, 'external'))
    return a.package === b.package && a.path === b.path && a.path === a.name && !a.heir && !a.added && !b.added;
  return is(a, 'instance') && is(b, 'instance') && a.class.facts === b.class.facts && a.creation === b.creation;
}

export function choice(values: readonly Value[]): Value {
  if (values.length === 1) return values[0] as Value;
  const options: Value[] = [];
  for (const value of values) {
    for (const option of optionsOf(value)) {
      if (options.some((other) => isSame(other, option))) continue;
      if (options.push(option) > MAX_OPTIONS) return UNKNOWN;
    }
  }
  if (options.length === 0) return UNKNOWN;
  return options.length === 1 ? (options[0] as Value) : { kind: 'choice', options };
}

/** Applies `map` to each option that is neither null nor unknown, and keeps the results that say something. */
export function mapKnown(value: Value, map: (option: Value) => Value): Value {
  if (!is(value, 'choice')) return map(value);
  const results = value.options.filter((option) => option !== null && !is(option, 'unknown')).map(map);
  const isUnchanged = !value.added && value.options.every((option, at) => option === results[at]);
  return isUnchanged ? value : choice(results.filter((result) => result !== UNKNOWN));
}

/** The value without its null and unknown options. */
export function known(value: Value): Value {
  return mapKnown(value, (option) => option);
}

export function objectOf(entries: Iterable<readonly [string, Value]>): ObjectValue {
  const members = new Map(entries);
  return { kind: 'object', get: (name) => members.get(name), keys: () => [...members.keys()] };
}

export function arrayOf(items: Value[], rest?: Value): ArrayValue {
  return { kind: 'array', items, rest };
}

/** Every item that a list may hold. */
export function itemsOf(value: Value | undefined): Value[] {
  return optionsOf(value ?? null).flatMap((option) => {
    if (!is(option, 'array')) return [];
    return option.rest === undefined ? option.items : [...option.items, ...optionsOf(option.rest)];
  });
}

export function externalRoot(module: string, packageName: string): ExternalValue {
  return { kind: 'external', package: packageName, module, path: '' };
}

type Step = Pick<ExternalValue, 'name' | 'call' | 'parameter' | 'typeArgs' | 'heir'>;

export function externalStep(parent: ExternalValue, suffix: string, step: Step): ExternalValue {
  return {
    kind: 'external',
    package: parent.package,
    module: parent.module,
    path: parent.path + suffix,
    parent,
    name: step.name,
    call: step.call,
    parameter: step.parameter,
    typeArgs: step.typeArgs,
    heir: step.heir,
  };
}

export function externalMember(parent: ExternalValue, name: string, heir?: ExternalValue['heir']): ExternalValue {
  if (parent.path === '' && name === 'default' && parent.package) return parent;
  return externalStep(parent, parent.path ? `.${name}` : name, { name, heir });
}

/** The steps from the import to this value. */
export function stepsOf(value: ExternalValue): ExternalValue[] {
  const steps: ExternalValue[] = [];
  for (let step: ExternalValue | undefined = value; step; step = step.parent) steps.push(step);
  return steps.reverse();
}

/** Something of which only these members are known. */
export function withMembers(get: (name: string) => Value | undefined): UnknownValue {
  return { kind: 'unknown', added: { kind: 'object', get, keys: () => [] } };
}

/** Whether a value is the function that is written at this place, whatever closure it has. */
export function isFunctionAt(
  value: Value | undefined,
  { file, scope }: Pick<FunctionValue, 'file' | 'scope'>,
): boolean {
  return is(value, 'function') && value.file === file && value.scope === scope;
}
