import { type Call, type Frame, is, optionsOf, type Value } from '../api';
import { givenToBase, isInheritedBy } from './functions';
import { ancestry, classesOf } from './tables/reading/classes';

const MAX_WRAPPING_OBJECTS = 3;
/** The options and the members that tell generic code what it works on. */
const NAMES_SUBJECT = /table|model|entity|collection|repo|delegate|queue|topic|task/i;

const handedTo = new WeakMap<Call, Value[]>();

/**
 * All that a function of the project is told by one call: its arguments, those of the factory that made it, and those
 * of its object's constructor, with what a subclass sets for it.
 */
export function handedValues(call: Call): Value[] {
  const { callee } = call;
  if (!is(callee, 'function')) return [];
  let values = handedTo.get(call);
  if (!values) {
    const given = [
      ...argumentsOf(call),
      ...argumentsOf(callee.boundBy),
      ...givenToFactory(callee.closure),
      ...madeWith(objectOfMethod(call), 0),
      ...typeArgumentsOf(objectOfMethod(call)),
      ...givenToBase(call),
      ...setBySubclass(call),
    ].flatMap(optionsOf);
    handedTo.set(call, (values = [...given, ...given.flatMap(subjectsIn)]));
  }
  return values;
}

/** The receiver of `super().update()` is the base class, and its object is what counts. */
export function objectOfMethod({ callee, receiver }: Call): Value | undefined {
  const self = is(callee, 'function') ? callee.self : undefined;
  return is(self, 'instance') ? self : (receiver ?? self);
}

function argumentsOf(call: Call | undefined): Value[] {
  const keywords = call?.keywords;
  const named = is(keywords, 'object') ? keywords.keys().map((key) => keywords.get(key) ?? null) : [];
  return [...(call?.args ?? []), ...named];
}

function givenToFactory(closure: Frame): Value[] {
  return closure.args ? argumentsOf(closure.caller) : [];
}

/** What an object's constructor was given, and in turn the objects among that: a helper around a repository. */
function madeWith(object: Value | undefined, depth: number): Value[] {
  const given = is(object, 'instance') && depth < MAX_WRAPPING_OBJECTS ? argumentsOf(object.creation) : [];
  return [...given, ...given.flatMap((it) => madeWith(it, depth + 1))];
}

/** `Order` of a `Service<Order>`. */
function typeArgumentsOf(object: Value | undefined): Value[] {
  const types = is(object, 'instance') ? (object.typeArgs ?? []) : [];
  return types.map((it) => (is(it, 'instance') ? it.class : it));
}

/** Getters and fields, for an inherited method. */
function setBySubclass(call: Call): Value[] {
  const { callee, evaluator } = call;
  const object = objectOfMethod(call);
  const [own] = classesOf(object);
  if (!own || !is(callee, 'function')) return [];
  if (!isInheritedBy(own, callee)) return [];
  return ancestry(evaluator, own)
    .flatMap((layer) => layer.class.facts.members)
    .filter(({ kind, name }) => (kind === 'getter' || kind === 'field') && NAMES_SUBJECT.test(name))
    .map(({ name, static: isStatic }) => evaluator.member(isStatic ? own : object, name));
}

function subjectsIn(value: Value): Value[] {
  if (!is(value, 'object')) return [];
  return value.keys().flatMap((key) => (NAMES_SUBJECT.test(key) ? optionsOf(value.get(key) ?? null) : []));
}

/** `require('./chat')(io)`: a function learns only from its caller that a parameter is a package's object. */
export function handsOverUntyped(call: Call, isOfPackage: (name: string) => boolean): boolean {
  const { callee } = call;
  if (!is(callee, 'function')) return false;
  const { parameters } = callee.file.scope(callee.scope);
  return call.facts.args.some((expr, at) => {
    const given =
      typeof expr === 'number' && parameters[at] && parameters[at].type === undefined ? call.at(at) : undefined;
    return is(given, 'external') && isOfPackage(given.package);
  });
}
