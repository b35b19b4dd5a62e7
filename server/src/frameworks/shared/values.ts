import { dependsOn } from '../../model/dependencies';
import {
  type Call,
  callBack,
  type Evaluator,
  type ExternalValue,
  is,
  itemsOf,
  known,
  optionsOf,
  plainText,
  stepsOf,
  textsOf,
  type Value,
} from '../api';

/** `options.name`; undefined when it is not given, or when `options` is no object that we can read. */
export function option(evaluator: Evaluator, options: Value | undefined, name: string): Value | undefined {
  const holder = known(options ?? null);
  const isReadable = optionsOf(holder).some(
    (it) => is(it, 'object') || is(it, 'instance') || is(it, 'class') || is(it, 'module'),
  );
  return (isReadable ? evaluator.member(holder, name) : undefined) ?? undefined;
}

/** A setting that a library takes either as it is or as a function that gives it. */
export function calledBack(call: Call, value: Value | undefined, args: Value[] = []): Value | undefined {
  return is(value, 'function') ? callBack(call, value, args) : value;
}

/** The value itself, or the items of a list, however deeply nested. */
export function flattened(value: Value | undefined, depth = 0): Value[] {
  if (value === undefined || value === null) return [];
  if (!is(value, 'array') && !is(value, 'choice')) return [value];
  return optionsOf(value).flatMap((it) => {
    if (is(it, 'array')) return depth < 4 ? itemsOf(it).flatMap((item) => flattened(item, depth + 1)) : [];
    return it === null ? [] : [it];
  });
}

/** The texts that a value, or a list of them, may be; holes stand for what is unknown. */
export function textsIn(value: Value | undefined): string[] {
  const all = flattened(value);
  const texts = all.filter((it) => typeof it === 'string');
  return [...new Set((texts.length ? texts : all).flatMap(textsOf))];
}

export function plainTextsIn(value: Value | undefined): string[] {
  return flattened(value).flatMap((it) => plainText(it) ?? []);
}

/** The library call that gave this value, if its callee has one of these names. */
export function callNamed(value: Value | undefined, ...names: string[]): Call | undefined {
  return is(value, 'external') && value.call && names.includes(value.parent?.name ?? '') ? value.call : undefined;
}

/** The first call on the way to a library's value, such as the one that made a client. `maker` tests its callee's name. */
export function firstCallOf(value: ExternalValue, maker?: RegExp): Call | undefined {
  return stepsOf(value).find(({ call, parent }) => call && (!maker || maker.test(parent?.name ?? '')))?.call;
}

/** The methods that the statements beside a library's call run on its result: `schema.add(…)`, `graph.add_node(…)`. */
export function callsBeside(made: Call): Call[] {
  const { evaluator, file, frame, facts } = made;
  evaluator.dependOn(dependsOn.layout(file.key));
  const calls = file.scope(facts.scope).calls.map((index) => evaluator.callAt(frame, index));
  return calls.filter(({ receiver }) => optionsOf(receiver ?? null).find((it) => is(it, 'external'))?.call === made);
}

/** The name that a library function goes by. A default export takes that of its module: `lodash/debounce`. */
export function functionName({ name, path, module }: ExternalValue): string | undefined {
  return name ?? (path === '' ? module.split(/[/.]/).at(-1) : undefined);
}

/** Unknown, or something that a library hands to a callback, which may well be the project's own. */
export function isUntraced(value: Value): boolean {
  return is(value, 'unknown') || (is(value, 'external') && stepsOf(value).some(({ parameter }) => parameter));
}
